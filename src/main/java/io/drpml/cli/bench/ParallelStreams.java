package io.drpml.cli.bench;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One stream for each of several threads, which share the rank. All are timed as one. */
final class ParallelStreams {
  private final List<Streaming> streams;
  private final boolean receiving;
  private final long size;

  record Throughput(long size, long msgsPerS, double mbPerS) implements Result {
    @Override
    public String text() {
      return String.format(
          Locale.ROOT, "%,d B stream: %,d messages/s, %,.1f MB/s", size, msgsPerS, mbPerS);
    }
  }

  /** Rank 0 receives, since it knows what has arrived and so when to stop. */
  ParallelStreams(Supplier<Partner> partners, int rank, int threads, int bytes) {
    receiving = rank == 0;
    streams =
        Stream.generate(() -> new Streaming(partners.get(), receiving)).limit(threads).toList();
    size = bytes;
  }

  Optional<Result> run(Duration time) {
    long start = System.nanoTime();
    long end = start + time.toNanos();
    List<CompletableFuture<Long>> others =
        streams.stream()
            .skip(1)
            .map(
                stream ->
                    CompletableFuture.supplyAsync(
                        () -> stream.runUntil(end), task -> new Thread(task).start()))
            .toList();
    long messages =
        streams.get(0).runUntil(end) + others.stream().mapToLong(CompletableFuture::join).sum();
    double rate = messages * 1e9 / (double) (System.nanoTime() - start);
    return receiving
        ? Optional.of(new Throughput(size, Math.round(rate), Math.rint(rate * size / 1e5) / 10))
        : Optional.empty();
  }
}
