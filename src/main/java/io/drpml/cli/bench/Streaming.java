package io.drpml.cli.bench;

import io.drpml.Communicator;
import io.drpml.MessageBuffer;
import io.drpml.Request;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;

/** Windows of non-blocking sends from one buffer, each answered by an empty message. */
final class Streaming {
  private static final int WINDOW = 64;
  private static final int DATA = 0;
  private static final int STOP = 1;

  private final Communicator world;
  private final MessageBuffer buffer;
  private final Request[] requests = new Request[WINDOW];

  record Throughput(long size, long msgsPerS, double mbPerS) implements Result {
    Throughput plus(Throughput other) {
      return new Throughput(
          size, msgsPerS + other.msgsPerS, Math.rint(10 * (mbPerS + other.mbPerS)) / 10);
    }

    @Override
    public String text() {
      return String.format(
          Locale.ROOT, "%,d B stream: %,d messages/s, %,.1f MB/s", size, msgsPerS, mbPerS);
    }
  }

  Streaming(Communicator world, MessageBuffer buffer) {
    this.world = world;
    this.buffer = buffer;
  }

  /** Rank 0 receives, and so is the one that knows what has arrived. */
  Optional<Throughput> run(Duration time) {
    if (world.rank() == 1) {
      while (sendWindow()) {}
      return Optional.empty();
    }
    long start = System.nanoTime();
    long messages = 0;
    long elapsedNanos;
    do {
      receiveWindow();
      messages += WINDOW;
      elapsedNanos = System.nanoTime() - start;
      world.send(MessageBuffer.empty(), 1, elapsedNanos < time.toNanos() ? DATA : STOP);
    } while (elapsedNanos < time.toNanos());
    double rate = messages * 1e9 / elapsedNanos;
    return Optional.of(
        new Throughput(
            buffer.bytes(), Math.round(rate), Math.rint(rate * buffer.bytes() / 1e5) / 10));
  }

  private boolean sendWindow() {
    for (int i = 0; i < WINDOW; i++) {
      requests[i] = world.isend(buffer, 0, DATA);
    }
    awaitAll();
    return world.recv(MessageBuffer.empty(), 0, Communicator.ANY_TAG).tag() == DATA;
  }

  private void receiveWindow() {
    for (int i = 0; i < WINDOW; i++) {
      requests[i] = world.irecv(buffer, 1, DATA);
    }
    awaitAll();
  }

  private void awaitAll() {
    for (Request request : requests) {
      request.await();
    }
  }
}
