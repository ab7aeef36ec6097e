package io.drpml.cli.bench;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.drpml.Counter;
import io.drpml.Counters;
import io.drpml.Job;
import io.drpml.MessageBuffer;
import io.drpml.cli.Json;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** One rank of {@code drpml bench}: {@code BENCHMARK BYTES BUFFER WARMUP TIME JSON THREADS}. */
public final class BenchRank {
  /** The warm-up is several short runs, so the compiler has seen a run end before the real one. */
  private static final int WARMUP_RUNS = 16;

  private BenchRank() {}

  /** The frame counts are of both ranks, during the measured run. */
  record Report(@JsonUnwrapped Result result, long fragments, long retransmitted, long acks) {
    String text() {
      return result.text()
          + String.format(Locale.ROOT, "; %,d of %,d fragments resent", retransmitted, fragments);
    }
  }

  public static void main(String[] arguments) {
    Benchmark benchmark = Benchmark.valueOf(arguments[0]);
    int bytes = Integer.parseInt(arguments[1]);
    BufferKind kind = BufferKind.valueOf(arguments[2]);
    Duration warmup = Duration.parse(arguments[3]);
    Duration time = Duration.parse(arguments[4]);
    boolean json = Boolean.parseBoolean(arguments[5]);
    int threads = Integer.parseInt(arguments[6]);

    Optional<Report> report;
    try (Job job = Job.join()) {
      Function<Duration, Optional<Result>> run =
          benchmark == Benchmark.PINGPONG
              ? new PingPong(job.world(), kind.allocate(bytes))::run
              : new ParallelStreams(job.world(), threads, () -> kind.allocate(bytes))::run;
      for (int i = 0; i < WARMUP_RUNS && !warmup.isZero(); i++) {
        var unused = measure(job, () -> run.apply(warmup.dividedBy(WARMUP_RUNS)));
      }
      report = measure(job, () -> run.apply(time));
    }
    report
        .map(measured -> json ? Json.line(measured) : measured.text())
        .ifPresent(System.out::println);
  }

  private static Optional<Report> measure(Job job, Supplier<Optional<Result>> run) {
    long[] before = frameCounts(job);
    Optional<Result> result = run.get();
    long[] counts = frameCounts(job);
    Arrays.setAll(counts, i -> counts[i] - before[i]);
    if (result.isEmpty()) {
      job.world().send(MessageBuffer.of(counts), 0, 0);
      return Optional.empty();
    }
    long[] peer = new long[counts.length];
    job.world().recv(MessageBuffer.of(peer), 1, 0);
    return Optional.of(
        new Report(result.get(), counts[0] + peer[0], counts[1] + peer[1], counts[2] + peer[2]));
  }

  private static long[] frameCounts(Job job) {
    Counters counters = job.counters();
    return new long[] {
      counters.get(Counter.FRAGMENTS_SENT),
      counters.retransmitted(),
      counters.get(Counter.ACKS_SENT)
    };
  }
}
