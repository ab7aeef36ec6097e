package io.drpml.cli.report;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.drpml.cli.records.Line.Event;
import io.drpml.cli.records.Line.Totals;
import io.drpml.cli.records.RankInfo;
import io.drpml.cli.records.RecordFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The records of all ranks of one soak, with those missing that have written none. */
public final class SoakLog {
  /** A frame names its ranks in 16 bits. */
  private static final int MAX_RANKS = 1 << 16;

  private final Map<Integer, RankLog> ranks;
  private final RankInfo job;
  private final Multiset<String> hosts = HashMultiset.create();

  private SoakLog(Map<Integer, RankLog> ranks) {
    this.ranks = ranks;
    this.job = ranks.values().iterator().next().info;
    ranks.values().forEach(log -> hosts.add(log.info.host()));
  }

  public static SoakLog read(Path directory) throws IOException {
    checkArgument(Files.isDirectory(directory), "There is no directory %s", directory);
    List<Path> files;
    try (Stream<Path> entries = Files.list(directory)) {
      files = entries.filter(RecordFormat::holdsRecords).sorted().toList();
    }
    Map<Integer, RankLog> ranks = new TreeMap<>();
    for (Path file : files) {
      RankLog log = RankLog.read(file).orElse(null);
      if (log != null) {
        RankInfo first = ranks.values().stream().findFirst().orElse(log).info;
        checkArgument(
            log.info.run().equals(first.run()) && log.info.size() == first.size(),
            "%s holds the records of more than one soak",
            directory);
        checkArgument(
            log.rank() >= 0 && log.rank() < first.size() && first.size() <= MAX_RANKS,
            "%s is damaged: it claims to be rank %s of %s",
            file,
            log.rank(),
            first.size());
        ranks.put(log.rank(), log);
      }
    }
    checkArgument(
        !ranks.isEmpty(),
        "%s holds no records of a soak. Give the directory of drpml soak --out",
        directory);
    return new SoakLog(ranks);
  }

  int size() {
    return job.size();
  }

  String settings() {
    return job.settings();
  }

  Collection<RankLog> ranks() {
    return ranks.values();
  }

  Optional<RankLog> rank(int rank) {
    return Optional.ofNullable(ranks.get(rank));
  }

  /** A rank without records is taken to have a host of its own. */
  String host(int rank) {
    return rank(rank).map(log -> log.info.host()).orElse("rank " + rank);
  }

  int hostCount() {
    return hosts.elementSet().size();
  }

  /** The host's name, with the rank where that is not enough. */
  String name(int rank) {
    return hosts.count(host(rank)) <= 1 ? host(rank) : host(rank) + " rank " + rank;
  }

  long start() {
    return ranks().stream().mapToLong(RankLog::start).min().orElseThrow();
  }

  long lastRecord() {
    return ranks().stream().mapToLong(log -> log.latest().time()).max().orElseThrow();
  }

  long duration() {
    return ranks().stream().mapToLong(RankLog::duration).max().orElseThrow();
  }

  /** Zero for a rank without records. */
  long recordedMillis(int rank) {
    return rank(rank).map(RankLog::duration).orElse(0L);
  }

  long sum(ToLongFunction<Totals> counter) {
    return ranks().stream().map(RankLog::latest).mapToLong(counter).sum();
  }

  Stream<Event> events(Event.Kind kind) {
    return ranks().stream().flatMap(log -> log.events.stream()).filter(e -> e.kind() == kind);
  }

  /** The peer's end of a rank's path. */
  Optional<PathLog> otherEnd(RankLog rank, PathLog path) {
    return rank(path.latest().peer()).flatMap(peer -> peer.otherEnd(rank, path));
  }

  /**
   * The checksum failures on a receiver's path beyond all that the sender can have injected by
   * then. The sender's last count covers only what the receiver had caught before it was taken.
   */
  long naturalFailures(RankLog receiver, PathLog path) {
    long caught = path.latest().checksumFailures();
    RankLog sender = ranks.get(path.latest().peer());
    if (caught == 0 || !(sender == null ? receiver : sender).info.injectsFaults()) {
      return caught;
    }
    PathLog outward = otherEnd(receiver, path).orElse(null);
    if (sender == null || outward == null) {
      return 0;
    }
    long covered =
        sender.end().isPresent() ? caught : path.failuresAt(receiver.lastPathsBefore(sender));
    return Math.max(0, covered - outward.latest().corrupted());
  }
}
