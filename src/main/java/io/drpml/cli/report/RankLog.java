package io.drpml.cli.report;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.drpml.cli.records.Line;
import io.drpml.cli.records.Line.Event;
import io.drpml.cli.records.Line.Totals;
import io.drpml.cli.records.RankInfo;
import io.drpml.cli.records.RecordFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One rank's file, as read. */
final class RankLog {
  /** More than ranks differ in when they start, and than a sample takes to gather. */
  private static final long ORDER_MARGIN_MILLIS = 2000;

  final RankInfo info;
  final List<Totals> totals = new ArrayList<>();
  final List<Event> events = new ArrayList<>();
  private final Map<Integer, Map<String, PathLog>> pathsByPeer = new TreeMap<>();
  private final List<Long> pathTimes = new ArrayList<>();
  private final Map<Integer, Long> givenUp = new TreeMap<>();
  private Line.@Nullable End end;
  private int damagedLines;

  private RankLog(RankInfo info) {
    this.info = info;
  }

  /** Returns nothing if the file has no sample yet, or no sound first line. */
  static Optional<RankLog> read(Path file) throws IOException {
    // In one go, since the rank may replace the file at any time.
    String content = new String(Files.readAllBytes(file), UTF_8);
    Iterator<String> lines = content.lines().iterator();
    String first = lines.hasNext() ? lines.next() : "";
    int version = RecordFormat.versionOf(first);
    checkArgument(
        version == RecordFormat.VERSION,
        "%s has records of version %s, and this drpml reads version %s",
        file,
        version,
        RecordFormat.VERSION);
    if (!(RecordFormat.parse(first).orElse(null) instanceof Line.Header header)) {
      return Optional.empty();
    }
    RankLog log = new RankLog(header.writer());
    while (lines.hasNext()) {
      boolean sound = RecordFormat.parse(lines.next()).map(log::take).orElse(false);
      // A torn last line is to be expected.
      log.damagedLines += sound || !lines.hasNext() ? 0 : 1;
    }
    return log.totals.isEmpty() ? Optional.empty() : Optional.of(log);
  }

  private boolean take(Line line) {
    if (line instanceof Totals sample) {
      totals.add(sample);
    } else if (line instanceof Line.Paths paths
        && paths.rows().stream().allMatch(row -> row != null && isRank(row.peer()))) {
      take(paths);
    } else if (line instanceof Event event && isRank(event.sender()) && isRank(event.receiver())) {
      events.add(event);
      if (event.kind() == Event.Kind.PEER_LOST) {
        givenUp.put(event.sender(), event.time());
      } else if (event.kind() == Event.Kind.UNACKNOWLEDGED) {
        givenUp.put(event.receiver(), event.time());
      }
    } else if (line instanceof Line.End last) {
      end = last;
    } else {
      return false;
    }
    return true;
  }

  private void take(Line.Paths paths) {
    for (Line.Row row : paths.rows()) {
      if (row.peer() != rank()) {
        pathsByPeer
            .computeIfAbsent(row.peer(), peer -> new LinkedHashMap<>(2))
            .computeIfAbsent(row.rail(), rail -> new PathLog(paths.time(), row))
            .add(pathTimes.size(), paths.time(), row);
      }
    }
    pathTimes.add(paths.time());
  }

  private boolean isRank(int rank) {
    return rank >= 0 && rank < info.size();
  }

  int rank() {
    return info.rank();
  }

  Optional<Line.End> end() {
    return Optional.ofNullable(end);
  }

  /** How long after its start this rank gave a peer up. */
  Optional<Long> gaveUp(int peer) {
    return Optional.ofNullable(givenUp.get(peer)).map(this::elapsed);
  }

  int damagedLines() {
    return damagedLines;
  }

  Totals latest() {
    return totals.get(totals.size() - 1);
  }

  long start() {
    return totals.get(0).time();
  }

  /** Ranks start together, so this compares between hosts whose clocks disagree. */
  long elapsed(long time) {
    return time - start();
  }

  long duration() {
    return elapsed(latest().time());
  }

  Stream<PathLog> paths() {
    return pathsByPeer.values().stream().flatMap(rails -> rails.values().stream());
  }

  List<PathLog> pathsTo(int peer) {
    return List.copyOf(pathsByPeer.getOrDefault(peer, Map.of()).values());
  }

  /** This rank's end of another's path. Hosts may name a rail differently, but keep one order. */
  Optional<PathLog> otherEnd(RankLog peer, PathLog path) {
    List<PathLog> mine = pathsTo(peer.rank());
    int position = peer.pathsTo(rank()).indexOf(path);
    return mine.stream()
        .filter(each -> each.latest().rail().equals(path.latest().rail()))
        .findFirst()
        .or(() -> mine.stream().skip(position).findFirst());
  }

  /**
   * The last line of paths that was certainly written before the other rank's last, or -1. The wall
   * clocks must say so, and the times since the start too, so that one wrong clock cannot mislead.
   */
  int lastPathsBefore(RankLog other) {
    if (other.pathTimes.isEmpty()) {
      return -1;
    }
    long limit = other.pathTimes.get(other.pathTimes.size() - 1) - ORDER_MARGIN_MILLIS;
    int index = pathTimes.size() - 1;
    while (index >= 0
        && (pathTimes.get(index) > limit || elapsed(pathTimes.get(index)) > other.elapsed(limit))) {
      index--;
    }
    return index;
  }
}
