package io.drpml.cli;

import static com.google.common.base.Preconditions.checkArgument;

import io.drpml.Quantities;
import io.drpml.cli.bench.Api;
import io.drpml.cli.bench.BenchRank;
import io.drpml.cli.bench.Benchmark;
import io.drpml.cli.bench.BufferKind;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "bench", description = "Measures latency or throughput between two processes.")
final class BenchCommand implements Callable<Integer> {
  private static final long MAX_BYTES = 1 << 30;
  private static final int MAX_THREADS = 256;

  @Parameters(
      paramLabel = "pingpong|stream",
      description = "One message in flight, or windows of 64.")
  private Benchmark benchmark = Benchmark.PINGPONG;

  @Option(names = "--size", paramLabel = "BYTES", description = "Such as 8 or 1MiB (default: 8).")
  private String size = "8";

  @Option(names = "--seconds", paramLabel = "S", description = "How long to measure (default: 2).")
  private double seconds = 2;

  @Option(
      names = "--warmup",
      paramLabel = "TIME",
      description = "The longest to run first, until the JIT compiler rests (default: 10s).")
  private Duration warmup = Duration.ofSeconds(10);

  @Option(
      names = "--buffer",
      paramLabel = "direct|heap|strided",
      description = "Where messages lie; strided uses every other 64 bytes (default: direct).")
  private BufferKind buffer = BufferKind.DIRECT;

  @Option(
      names = "--api",
      paramLabel = "native|mpi",
      description = "The interface to call (default: native).")
  private Api api = Api.NATIVE;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Streams at once in each rank (default: 1).")
  private int threads = 1;

  @Option(
      names = {"-n", "--ranks"},
      paramLabel = "2",
      description = "A benchmark has two ranks.")
  private int ranks = 2;

  @Option(names = "--json", description = "Prints the result as one line of JSON.")
  private boolean json;

  @Mixin private JobOptions job = new JobOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    long bytes = Quantities.parseBytes(size);
    checkArgument(bytes <= MAX_BYTES, "--size %s is out of range: it must be from 0 to 1GiB", size);
    checkArgument(
        seconds > 0 && seconds <= 1e6,
        "--seconds %s is out of range: it must be above 0, up to a million",
        seconds);
    checkArgument(ranks == 2, "-n %s is out of range: a benchmark has 2 ranks", ranks);
    checkArgument(
        threads >= 1 && threads <= (benchmark == Benchmark.STREAM ? MAX_THREADS : 1),
        "--threads %s is out of range: a stream has 1 to %s, and a ping-pong 1",
        threads,
        MAX_THREADS);
    checkArgument(
        buffer != BufferKind.STRIDED || bytes % BufferKind.BLOCK_BYTES == 0,
        "--size %s is not a multiple of the strided block of %s bytes",
        size,
        BufferKind.BLOCK_BYTES);
    return job.launch(
        ranks,
        BenchRank.class,
        benchmark,
        bytes,
        buffer,
        warmup,
        Duration.ofNanos((long) (seconds * 1e9)),
        json,
        threads,
        api);
  }
}
