package io.drpml.mechanism;

import static io.drpml.transport.Transport.NEVER;

import com.google.common.primitives.Longs;

/**
 * The default congestion policy, which steers by delay.
 *
 * <p>The window is what the path holds plus an allowance of bytes that may stand in queues. The
 * first part follows from round trips, so random loss does not touch it. The allowance shrinks when
 * a queue overflows.
 */
final class CongestionWindow implements CongestionPolicy {
  /** One write with segmentation offload. */
  private static final int BATCH_BYTES = 64 << 10;

  /** Enough to hold a fair share against TCP, and well within a switch's buffer. */
  private static final int BASE_ALLOWANCE_BYTES = 96 << 10;

  /** A fast flow needs more, to ride out its hosts' pauses. */
  private static final long ALLOWANCE_NANOS = 500_000;

  private static final int MAX_ALLOWANCE_BYTES = 1 << 20;
  private static final int MAX_WINDOW_BYTES = 1 << 28;

  /** A round trip this much above the least can be the kernel's doing, and shows no queue. */
  private static final long JITTER_NANOS = 10_000;

  private static final double BACK_OFF = 0.7;
  private static final double PACING_GAIN = 1.25;

  /** A sleeping rank wakes no more often than this, so it must be able to catch up in a burst. */
  private static final long PACING_SLACK_NANOS = 1_000_000;

  /** How long the least round trip is trusted, since a route can change. */
  private static final long LEAST_ROUND_TRIP_LIFE_NANOS = 10_000_000_000L;

  private final int frameBytes;
  private final OverflowDetector overflow = new OverflowDetector();
  private long windowBytes;
  private double allowanceBytes = BASE_ALLOWANCE_BYTES;
  private double velocity = 1;
  private long leastNanos = NEVER;
  private long leastSeenAtNanos;
  private long paceNanos;

  private long roundStart;
  private long roundEnd;
  private long roundLeastNanos = NEVER;
  private long roundLeastCertainNanos = NEVER;

  private boolean roundWasLimited;

  CongestionWindow(int frameBytes, long firstTransmission) {
    roundStart = firstTransmission;
    this.frameBytes = frameBytes;
    windowBytes = initialBytes();
  }

  @Override
  public long windowBytes() {
    return windowBytes;
  }

  @Override
  public long nextSendNanos() {
    return paceNanos;
  }

  @Override
  public void onSent(long nowNanos, int bytes) {
    double nanos = (leastNanos == NEVER ? 0 : bytes * leastNanos) / (PACING_GAIN * windowBytes);
    paceNanos = Math.max(paceNanos, nowNanos - PACING_SLACK_NANOS) + (long) nanos;
  }

  @Override
  public void onLimited() {
    roundWasLimited = true;
  }

  @Override
  public void onLoss(long transmission, Transmissions sent) {
    overflow.onLoss(transmission);
  }

  @Override
  public void onSilence() {
    windowBytes = Math.min(windowBytes, initialBytes());
    velocity = 1;
  }

  @Override
  public void onEcho(long nowNanos, Transmissions sent) {
    onRoundTrip(nowNanos, sent.roundTripNanos(), sent.certainRoundTripNanos());
    endRound(nowNanos, sent.echoed(), sent.next(), sent.roundTripNanos());
  }

  /**
   * The true round trip lies between the two figures: {@code certainNanos} leaves out all time in
   * which the sender was still writing, or either end may not have been reading.
   */
  private void onRoundTrip(long nowNanos, long roundTripNanos, long certainNanos) {
    if (roundTripNanos < leastNanos / 2) {
      // The pace was set by a round trip that a pause had stretched.
      paceNanos = Math.min(paceNanos, nowNanos);
    }
    if (roundTripNanos <= leastNanos) {
      leastNanos = roundTripNanos;
      leastSeenAtNanos = nowNanos;
    }
    roundLeastNanos = Math.min(roundLeastNanos, roundTripNanos);
    roundLeastCertainNanos = Math.min(roundLeastCertainNanos, certainNanos);
  }

  /** Adjusts once for each round trip. Follows {@link #onRoundTrip}. */
  private void endRound(long nowNanos, long echoed, long nextTransmission, long roundTripNanos) {
    if (echoed < roundEnd) {
      return;
    }
    adjustAllowance(echoed + 1 - roundStart);

    adjustWindow(roundTripNanos);
    if (nowNanos - leastSeenAtNanos > LEAST_ROUND_TRIP_LIFE_NANOS) {
      // Drain our own queue first, or it would be measured as part of the path.
      setWindow((windowBytes - queuedBytes(roundLeastNanos)) / 2);
      leastNanos = roundLeastNanos;
      leastSeenAtNanos = nowNanos;
    }
    roundStart = echoed + 1;
    roundEnd = nextTransmission;
    roundLeastNanos = NEVER;
    roundLeastCertainNanos = NEVER;

    roundWasLimited = false;
  }

  private void adjustAllowance(long frames) {
    double standing = queuedBytes(roundLeastCertainNanos - JITTER_NANOS);
    boolean queueStood = standing > Math.min(frameBytes, windowBytes / 8);
    long overflowed = overflow.endRound(frames, queueStood);
    if (overflowed > 0) {
      allowanceBytes = Math.max(frameBytes / 2.0, BACK_OFF * Math.min(allowanceBytes, standing));
      // What was lost took up window, but no room on the path.
      setWindow(windowBytes * Math.max(0.5, 1 - (double) overflowed / frames));
      return;
    }
    double forRate = (double) windowBytes * ALLOWANCE_NANOS / roundLeastNanos;
    double most = Math.max(BASE_ALLOWANCE_BYTES, Math.min(MAX_ALLOWANCE_BYTES, forRate));
    allowanceBytes =
        Math.min(most, allowanceBytes + Math.max(frameBytes / 8.0, allowanceBytes / 16));
  }

  private void adjustWindow(long lastRoundTripNanos) {
    double spare = allowanceBytes - queuedBytes(roundLeastNanos);
    if (spare < 0) {
      setWindow(windowBytes + spare);
      velocity = 1;
    } else if (roundWasLimited) {
      // Each round that finds the queue empty doubles the step, to fill a long path quickly.
      boolean empty = queuedBytes(lastRoundTripNanos) < allowanceBytes / 2;
      velocity = empty ? velocity : 1;
      double step = Math.min((double) windowBytes, velocity * spare / 2);
      velocity = empty && step < windowBytes ? 2 * velocity : velocity;
      setWindow(windowBytes + step);
    }
  }

  /** Our own bytes that stand in queues, if a full window takes this long. */
  private double queuedBytes(long roundTripNanos) {
    return roundTripNanos <= leastNanos
        ? 0
        : windowBytes * (1 - (double) leastNanos / roundTripNanos);
  }

  private void setWindow(double bytes) {
    windowBytes = Longs.constrainToRange((long) bytes, frameBytes, MAX_WINDOW_BYTES);
  }

  private long initialBytes() {
    return Math.max(BATCH_BYTES, 2L * frameBytes);
  }
}
