package io.drpml.mechanism;

/** How much later than its successors a transmission may arrive before it counts as lost. */
final class ReorderWindow {
  /** Beyond this, a needless resend is cheaper than the wait, unless the path itself is slower. */
  private static final long MAX_NANOS = 5_000_000;

  /** Narrows by half over some 180 losses in which no reordering is seen. */
  private static final int DECAY_SHIFT = 8;

  private long seenNanos;

  long nanos(long leastRoundTripNanos) {
    return Math.max(
        leastRoundTripNanos / 4, Math.min(seenNanos, Math.max(MAX_NANOS, leastRoundTripNanos)));
  }

  void onLateArrival(long latenessNanos) {
    seenNanos =
        Math.max(
            seenNanos, Math.min(latenessNanos + latenessNanos / 4, 4 * MAX_NANOS + 2 * seenNanos));
  }

  void onLoss() {
    seenNanos -= seenNanos >> DECAY_SHIFT;
  }
}
