package io.drpml.cli.soak;

import io.drpml.Counter;
import io.drpml.Counters;
import io.drpml.Job;
import io.drpml.PathStatus;
import io.drpml.RankFailure;
import io.drpml.cli.records.Recorder;
import io.drpml.cli.records.Resources;
import io.drpml.cli.records.Sample;
import io.drpml.faultinject.FaultKind;
import java.io.PrintStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** What one rank has seen, told to its log and its records. Samples may be taken by any thread. */
final class Ledger {
  private static final int MAX_WRONG_SHOWN = 10;

  private final Job job;
  private final PrintStream log;
  private final Optional<Recorder> recorder;
  private final AtomicLong messages = new AtomicLong();
  private final AtomicLong bytes = new AtomicLong();
  private final AtomicLong wrong = new AtomicLong();
  private final List<Integer> lost = new ArrayList<>();
  private final Set<Integer> exited = new HashSet<>();
  private final Map<String, PathStatus> failedPaths = new LinkedHashMap<>();

  Ledger(Job job, PrintStream log, Optional<Recorder> recorder) {
    this.job = job;
    this.log = log;
    this.recorder = recorder;
  }

  long messages() {
    return messages.get();
  }

  void onVerified(long messageBytes) {
    messages.incrementAndGet();
    bytes.addAndGet(messageBytes);
  }

  void onWrong(int source, String violation) {
    if (wrong.incrementAndGet() <= MAX_WRONG_SHOWN) {
      log.println("WRONG " + violation);
    }
    recorder.ifPresent(records -> records.wrongMessage(Instant.now(), source, violation));
  }

  /** A rank that has closed early has not failed, but is gone all the same. */
  void onLost(int rank, String why) {
    onLost(
        rank,
        job.failures().stream()
            .filter(failure -> failure.rank() == rank)
            .map(RankFailure::sign)
            .findFirst()
            .orElse(RankFailure.Sign.GONE),
        why);
  }

  void onLost(int rank, RankFailure.Sign sign, String why) {
    lost.add(rank);
    log.println("LOST " + why);
    String cause = why.lines().findFirst().orElse("");
    if (sign == RankFailure.Sign.GONE) {
      exited.add(rank);
    }
    if (sign == RankFailure.Sign.DEAF) {
      recorder.ifPresent(records -> records.peerUnreachable(Instant.now(), rank, cause));
    } else {
      recorder.ifPresent(records -> records.peerLost(Instant.now(), rank, cause));
    }
  }

  /** The rank has sent its last message. */
  void onFinished(int rank) {
    recorder.ifPresent(records -> records.peerFinished(rank));
  }

  void onPreflightFailed(PathStatus path, String why) {
    int rank = job.world().rank();
    String name =
        "%s (rank %s) → %s (rank %s) on %s"
            .formatted(job.hostOf(path.peer()), path.peer(), job.hostOf(rank), rank, path.rail());
    log.println("PREFLIGHT " + name + ": " + why);
    failedPaths.put(name, path);
    recorder.ifPresent(
        records -> records.preflightFailed(Instant.now(), path.peer(), rank, path.rail(), why));
  }

  Totals totals() {
    Counters counters = job.counters();
    return new Totals(
        messages.get(),
        bytes.get(),
        wrong.get(),
        counters.retransmitted(),
        counters.checksumFailures(),
        job.paths().stream().mapToLong(PathStatus::checksumFailures).sum(),
        counters.get(Counter.RECONNECTIONS),
        counters.get(Counter.RAILS_LEFT),
        counters.get(Counter.STRANGERS_REFUSED) + counters.get(Counter.FRAMES_REFUSED),
        Totals.byKind(job::injected),
        List.copyOf(lost),
        failedPaths.entrySet().stream()
            .filter(path -> !exited.contains(path.getValue().peer()))
            .map(Map.Entry::getKey)
            .limit(Totals.MAX_FAILED_PATHS)
            .toList());
  }

  Sample sample() {
    List<PathStatus> paths = job.paths();
    List<Sample.Injected> injected =
        paths.stream()
            .map(
                path ->
                    new Sample.Injected(
                        path.peer(),
                        path.rail(),
                        applied(
                            path,
                            FaultKind.LOSS,
                            FaultKind.PARTITION,
                            FaultKind.RATE,
                            FaultKind.RESET),
                        applied(path, FaultKind.CORRUPT, FaultKind.FLIP)))
            .toList();
    return new Sample(
        Instant.now(),
        messages.get(),
        bytes.get(),
        wrong.get(),
        Resources.ofThisProcess(),
        paths,
        injected);
  }

  private long applied(PathStatus path, FaultKind... kinds) {
    return Arrays.stream(kinds).mapToLong(kind -> job.injected(kind, path).applied()).sum();
  }
}
