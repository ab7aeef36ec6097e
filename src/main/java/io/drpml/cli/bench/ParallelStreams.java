package io.drpml.cli.bench;

import io.drpml.Communicator;
import io.drpml.MessageBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One stream for each of several threads, which share the rank. */
final class ParallelStreams {
  private final List<Streaming> streams;

  ParallelStreams(Communicator world, int threads, Supplier<MessageBuffer> buffers) {
    streams =
        Stream.generate(() -> new Streaming(world.duplicate(), buffers.get()))
            .limit(threads)
            .toList();
  }

  Optional<Result> run(Duration time) {
    List<CompletableFuture<Optional<Streaming.Throughput>>> others =
        streams.stream()
            .skip(1)
            .map(
                stream ->
                    CompletableFuture.supplyAsync(
                        () -> stream.run(time), task -> new Thread(task).start()))
            .toList();
    Optional<Streaming.Throughput> own = streams.get(0).run(time);
    return Stream.concat(Stream.of(own), others.stream().map(CompletableFuture::join))
        .flatMap(Optional::stream)
        .reduce(Streaming.Throughput::plus)
        .map(Result.class::cast);
  }
}
