package io.drpml.cli.bench;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.drpml.Communicator;
import io.drpml.MessageBuffer;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import org.HdrHistogram.Histogram;

/** One message in flight. Rank 0 reports half of the round trip. */
final class PingPong {
  private static final int DATA = 0;
  private static final int STOP = 1;

  private final Communicator world;
  private final MessageBuffer buffer;

  record Latency(
      long size,
      long samples,
      double meanUs,
      @JsonProperty("p50_us") double p50Us,
      @JsonProperty("p99_us") double p99Us)
      implements Result {
    @Override
    public String text() {
      return String.format(
          Locale.ROOT,
          "%,d B one way: mean %.2f us, median %.2f us, p99 %.2f us (%,d round trips)",
          size,
          meanUs,
          p50Us,
          p99Us,
          samples);
    }
  }

  PingPong(Communicator world, MessageBuffer buffer) {
    this.world = world;
    this.buffer = buffer;
  }

  Optional<Result> run(Duration time) {
    if (world.rank() == 1) {
      while (echo()) {}
      return Optional.empty();
    }
    Histogram roundTrips = new Histogram(3);
    long before = System.nanoTime();
    long end = before + time.toNanos();
    do {
      before = roundTrip(before, roundTrips);
    } while (before - end < 0);
    world.send(MessageBuffer.empty(), 1, STOP);
    return Optional.of(
        new Latency(
            buffer.bytes(),
            roundTrips.getTotalCount(),
            oneWayMicros(roundTrips.getMean()),
            oneWayMicros((double) roundTrips.getValueAtPercentile(50)),
            oneWayMicros((double) roundTrips.getValueAtPercentile(99))));
  }

  private long roundTrip(long before, Histogram roundTrips) {
    world.send(buffer, 1, DATA);
    world.recv(buffer, 1, DATA);
    long after = System.nanoTime();
    roundTrips.recordValue(after - before);
    return after;
  }

  private boolean echo() {
    boolean more = world.recv(buffer, 0, Communicator.ANY_TAG).tag() == DATA;
    if (more) {
      world.send(buffer, 0, DATA);
    }
    return more;
  }

  private static double oneWayMicros(double roundTripNanos) {
    return Math.rint(roundTripNanos / 20) / 100;
  }
}
