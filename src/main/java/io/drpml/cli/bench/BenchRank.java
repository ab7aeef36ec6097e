package io.drpml.cli.bench;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.drpml.Counter;
import io.drpml.Counters;
import io.drpml.Job;
import io.drpml.MessageBuffer;
import io.drpml.cli.Json;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import mpi.MPI;

/** One rank of {@code drpml bench}: {@code BENCHMARK BYTES BUFFER WARMUP TIME JSON THREADS API}. */
public final class BenchRank {
  /** The warm-up is many short runs, so the compiler has seen a run end before the real one. */
  private static final Duration WARMUP_RUN = Duration.ofMillis(100);

  /** The warm-up ends after this many runs in a row in which the JIT compilers all but rested. */
  private static final int QUIET_RUNS = 8;

  private static final int QUIET_COMPILER_MILLIS = 10;

  /** Places in the array of counts. */
  private static final int FRAGMENTS = 0;

  private static final int RETRANSMITTED = 1;
  private static final int ACKS = 2;
  private static final int COMPILER_MILLIS = 3;
  private static final int ELAPSED_NANOS = 4;

  private final Job job;
  private final Function<Duration, Optional<Result>> benchmark;

  /** The frame counts are of both ranks, during the measured run. */
  record Report(@JsonUnwrapped Result result, long fragments, long retransmitted, long acks) {
    String text() {
      return result.text()
          + String.format(Locale.ROOT, "; %,d of %,d fragments resent", retransmitted, fragments);
    }
  }

  private BenchRank(Job job, Function<Duration, Optional<Result>> benchmark) {
    this.job = job;
    this.benchmark = benchmark;
  }

  public static void main(String[] arguments) {
    Benchmark benchmark = Benchmark.valueOf(arguments[0]);
    int bytes = Integer.parseInt(arguments[1]);
    BufferKind kind = BufferKind.valueOf(arguments[2]);
    Duration warmup = Duration.parse(arguments[3]);
    Duration time = Duration.parse(arguments[4]);
    boolean json = Boolean.parseBoolean(arguments[5]);
    int threads = Integer.parseInt(arguments[6]);
    boolean mpi = Api.valueOf(arguments[7]) == Api.MPI;

    if (mpi) {
      MPI.InitThread(arguments, MPI.THREAD_MULTIPLE);
    }
    Optional<Report> report;
    try (Job job = mpi ? MPI.job() : Job.join()) {
      Supplier<Partner> partners =
          () -> mpi ? new MpiPartner(kind, bytes) : new NativePartner(job.world(), kind, bytes);
      BenchRank rank =
          new BenchRank(
              job,
              benchmark == Benchmark.PINGPONG
                  ? new PingPong(partners.get(), job.world().rank(), bytes)::run
                  : new ParallelStreams(partners, job.world().rank(), threads, bytes)::run);
      rank.warmUp(warmup);
      report = rank.measure(time);
    }
    report
        .map(measured -> json ? Json.line(measured) : measured.text())
        .ifPresent(System.out::println);
  }

  /** Both ranks see the same sums, so they stop together. */
  private void warmUp(Duration limit) {
    long elapsedOnBothNanos = 0;
    for (int quietRuns = 0; quietRuns < QUIET_RUNS && elapsedOnBothNanos / 2 < limit.toNanos(); ) {
      long[] before = counts();
      var unused = benchmark.apply(WARMUP_RUN);
      long[] growth = growthOnBothRanks(before);
      elapsedOnBothNanos += growth[ELAPSED_NANOS];
      quietRuns = growth[COMPILER_MILLIS] <= QUIET_COMPILER_MILLIS ? quietRuns + 1 : 0;
    }
  }

  private Optional<Report> measure(Duration time) {
    long[] before = counts();
    Optional<Result> result = benchmark.apply(time);
    long[] growth = growthOnBothRanks(before);
    return result.map(
        measured -> new Report(measured, growth[FRAGMENTS], growth[RETRANSMITTED], growth[ACKS]));
  }

  private long[] growthOnBothRanks(long[] before) {
    long[] own = counts();
    Arrays.setAll(own, i -> own[i] - before[i]);
    long[] sum = new long[own.length];
    int other = 1 - job.world().rank();
    job.world().sendRecv(MessageBuffer.of(own), other, 0, MessageBuffer.of(sum), other, 0);
    Arrays.setAll(sum, i -> sum[i] + own[i]);
    return sum;
  }

  private long[] counts() {
    Counters counters = job.counters();
    return new long[] {
      counters.get(Counter.FRAGMENTS_SENT),
      counters.retransmitted(),
      counters.get(Counter.ACKS_SENT),
      ManagementFactory.getCompilationMXBean().getTotalCompilationTime(),
      System.nanoTime()
    };
  }
}
