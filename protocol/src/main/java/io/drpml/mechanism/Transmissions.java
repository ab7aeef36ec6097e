package io.drpml.mechanism;

/**
 * What a sender knows of its transmissions on one path, which is one rail to one peer. Every
 * fragment and ping has a number, which rises by one, and a resend gets a new one.
 */
public interface Transmissions {
  /** The number of the next transmission. */
  long next();

  /** The highest transmission known to have arrived. An earlier one that is missing is a gap. */
  long echoed();

  /** The bytes of all transmissions that have left the network, whether they arrived or not. */
  long landedBytes();

  long bytesInFlight();

  /** Whether it carried a fragment that is neither acknowledged nor due to be sent again. */
  boolean isMissing(long transmission);

  /** When a missing transmission was sent. */
  long sentNanos(long transmission);

  /** The latest, without the time for which the peer held its ACK. Zero until the first. */
  long roundTripNanos();

  /**
   * The least that the latest can have been: without all time in which either end was not reading.
   */
  long certainRoundTripNanos();

  /** The least of about the last ten seconds. Zero until the first. */
  long leastRoundTripNanos();
}
