package io.drpml.reliability;

import com.google.common.primitives.Ints;

/** When to ask again, because no ACK has come for what was sent last. */
final class ProbeTimer {
  /** Above the time for which a receiver holds an ACK in the hope of a reply. */
  private static final long MIN_INTERVAL_NANOS = 30_000;

  private static final long MAX_BACKOFF_NANOS = 100_000_000;

  /** A guess until the first answer: too long for a rack, too short for a continent. */
  private static final long FIRST_ANSWER_NANOS = 500_000;

  /** On a lossy link a few probes in a row can be lost with nothing else amiss. */
  private static final int STEADY_PROBES = 3;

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

  /** The time is from a transmission to its ACK, however long the peer held that. */
  void onAnswer(long nowNanos, long tookNanos) {
    // One stall of either process must not slow the next twenty repairs.
    long sample = Math.min(tookNanos, 2 * intervalNanos(unanswered));
    answerNanos =
        answerNanos == 0 ? Math.max(1, tookNanos) : answerNanos + (sample - answerNanos) / 8;
    startNanos = nowNanos;
    unanswered = 0;
  }

  long deadline() {
    return startNanos + intervalNanos(unanswered);
  }

  /** Whether the silence has lasted so long that nothing known about the path still holds. */
  boolean isSilent() {
    return unanswered > STEADY_PROBES && intervalNanos(unanswered) >= MAX_BACKOFF_NANOS;
  }

  /** How long to wait after this many tries that had no answer. */
  long intervalNanos(int tries) {
    long steady =
        Math.max(MIN_INTERVAL_NANOS, 2 * (answerNanos == 0 ? FIRST_ANSWER_NANOS : answerNanos));
    int doublings = Ints.constrainToRange(tries - STEADY_PROBES + 1, 0, 16);
    return Math.max(steady, Math.min(MAX_BACKOFF_NANOS, steady << doublings));
  }
}
