package io.drpml.cli.bench;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.drpml.Communicator;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import org.HdrHistogram.Histogram;

/** One message in flight. Rank 0 reports half of the round trip. */
final class PingPong {
  private final Partner partner;
  private final boolean echoes;
  private final long size;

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

  PingPong(Partner partner, int rank, long size) {
    this.partner = partner;
    this.size = size;
    echoes = rank == 1;
  }

  Optional<Result> run(Duration time) {
    if (echoes) {
      while (echo()) {}
      return Optional.empty();
    }
    Histogram roundTrips = new Histogram(3);
    long before = System.nanoTime();
    long end = before + time.toNanos();
    do {
      before = roundTrip(before, roundTrips);
    } while (before - end < 0);
    partner.signal(Partner.STOP);
    return Optional.of(
        new Latency(
            size,
            roundTrips.getTotalCount(),
            oneWayMicros(roundTrips.getMean()),
            oneWayMicros((double) roundTrips.getValueAtPercentile(50)),
            oneWayMicros((double) roundTrips.getValueAtPercentile(99))));
  }

  private long roundTrip(long before, Histogram roundTrips) {
    partner.send();
    partner.receive(Partner.DATA);
    long after = System.nanoTime();
    roundTrips.recordValue(after - before);
    return after;
  }

  private boolean echo() {
    boolean more = partner.receive(Communicator.ANY_TAG) == Partner.DATA;
    if (more) {
      partner.send();
    }
    return more;
  }

  private static double oneWayMicros(double roundTripNanos) {
    return Math.rint(roundTripNanos / 20) / 100;
  }
}
