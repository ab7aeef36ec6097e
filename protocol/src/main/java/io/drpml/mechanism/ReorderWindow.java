package io.drpml.mechanism;

/** How much later than its successors a transmission may arrive before it counts as lost. */
final class ReorderWindow {
  /** Beyond this, a needless resend is cheaper than the wait, unless the path itself is slower. */
  private static final long MAX_NANOS = 5_000_000;

  /** Narrows by half over some 180 losses, or late arrivals that it has room to spare for. */
  private static final int DECAY_SHIFT = 8;

  /** One late arrival can be a stalled process, so it widens by no more than double and this. */
  private static final long STEP_NANOS = 200_000;

  /** Over some 20 late arrivals that need under a quarter of it. */
  private static final int QUICK_DECAY_SHIFT = 5;

  private long seenNanos;

  long nanos(long leastRoundTripNanos) {
    return Math.max(
        leastRoundTripNanos / 4, Math.min(seenNanos, Math.max(MAX_NANOS, leastRoundTripNanos)));
  }

  void onLateArrival(long latenessNanos) {
    long neededNanos = Math.min(latenessNanos + latenessNanos / 4, 2 * seenNanos + STEP_NANOS);
    int shift = neededNanos < seenNanos / 4 ? QUICK_DECAY_SHIFT : DECAY_SHIFT;
    seenNanos = Math.max(neededNanos, seenNanos - (seenNanos >> shift));
  }

  void onLoss() {
    seenNanos -= seenNanos >> DECAY_SHIFT;
  }
}
