package io.drpml.reliability;

import java.util.stream.DoubleStream;

/** When to ask again, because no ACK has come for what was sent last. */
final class ProbeTimer {
  /** Above the time for which a receiver holds an ACK in the hope of a reply. */
  private static final long MIN_INTERVAL_NANOS = 30_000;

  private static final long MAX_BACKOFF_NANOS = 100_000_000;

  /** A guess until the first answer: too long for a rack, too short for a continent. */
  private static final long FIRST_ANSWER_NANOS = 500_000;

  /** A peer that computes holds ACKs for about this long. Longer means that one was lost. */
  private static final long MAX_HELD_NANOS = 2_000_000;

  /** On a lossy link a few probes in a row can be lost with nothing else amiss. */
  private static final int STEADY_PROBES = 3;

  /**
   * Slower than doubling, because a burst of loss may last for so many frames and not for so long,
   * and then only further probes end it. The 55 steps lead from the least interval to the ceiling.
   */
  private static final double[] BACK_OFF =
      DoubleStream.iterate(1, factor -> factor * 7 / 6).limit(55).toArray();

  /** An interval this long comes after some 170 ms without an answer. */
  private static final long SILENT_INTERVAL_NANOS = 25_000_000;

  private long answerNanos;
  private long startNanos;
  private int unanswered;

  void restart(long nowNanos) {
    startNanos = nowNanos;
  }

  void onProbe(long nowNanos) {
    startNanos = nowNanos;
    unanswered++;
  }

  void onAnswer(long nowNanos) {
    startNanos = nowNanos;
    unanswered = 0;
  }

  /** The time from a transmission to its ACK, and how much of that the peer held the ACK. */
  void onSample(long tookNanos, long heldNanos) {
    long sample = Math.max(1, tookNanos - Math.max(0, heldNanos - MAX_HELD_NANOS));
    if (answerNanos == 0) {
      answerNanos = sample;
    } else if (sample < answerNanos / 4) {
      answerNanos /= 2;
    } else {
      // One stall of either process must not slow the next twenty repairs.
      answerNanos += (Math.min(sample, 2 * intervalNanos(0)) - answerNanos) / 8;
    }
  }

  /** Zero until the first sample. */
  long answerNanos() {
    return answerNanos;
  }

  boolean isSteady() {
    return unanswered < STEADY_PROBES;
  }

  long deadline() {
    return startNanos + intervalNanos(unanswered);
  }

  /** Whether the silence has lasted so long that nothing known about the path still holds. */
  boolean isSilent() {
    return unanswered > STEADY_PROBES && intervalNanos(unanswered) >= SILENT_INTERVAL_NANOS;
  }

  /** How long to wait after this many tries that had no answer. */
  long intervalNanos(int tries) {
    long steady =
        Math.max(MIN_INTERVAL_NANOS, 2 * (answerNanos == 0 ? FIRST_ANSWER_NANOS : answerNanos));
    if (tries < STEADY_PROBES) {
      return steady;
    }
    double factor = BACK_OFF[Math.min(tries - STEADY_PROBES + 1, BACK_OFF.length - 1)];
    return Math.max(steady, Math.min(MAX_BACKOFF_NANOS, (long) (factor * (double) steady)));
  }
}
