package io.drpml.cli.bench;

import io.drpml.Job;
import io.drpml.MessageBuffer;
import io.drpml.cli.Json;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/** One rank of {@code drpml bench}: {@code WORKLOAD BYTES HEAP WARMUP TIME JSON}. */
public final class BenchRank {
  /**
   * The warm-up is several short runs, so that the compiler has seen a run end before the real one.
   */
  private static final int WARMUP_RUNS = 8;

  private BenchRank() {}

  public static void main(String[] arguments) {
    Workload workload = Workload.valueOf(arguments[0]);
    int bytes = Integer.parseInt(arguments[1]);
    MessageBuffer buffer =
        MessageBuffer.of(
            Boolean.parseBoolean(arguments[2])
                ? ByteBuffer.allocate(bytes)
                : ByteBuffer.allocateDirect(bytes));
    Duration warmup = Duration.parse(arguments[3]);
    Duration time = Duration.parse(arguments[4]);
    boolean json = Boolean.parseBoolean(arguments[5]);

    Optional<Result> result;
    try (Job job = Job.join()) {
      Function<Duration, Optional<Result>> run =
          workload == Workload.PINGPONG
              ? new PingPong(job.world(), buffer)::run
              : new Streaming(job.world(), buffer)::run;
      for (int i = 0; i < WARMUP_RUNS && !warmup.isZero(); i++) {
        var unused = run.apply(warmup.dividedBy(WARMUP_RUNS));
      }
      result = run.apply(time);
    }
    result
        .map(measured -> json ? Json.line(measured) : measured.text())
        .ifPresent(System.out::println);
  }
}
