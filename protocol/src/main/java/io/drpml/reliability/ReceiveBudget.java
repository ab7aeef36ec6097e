package io.drpml.reliability;

/**
 * Shares the transport's receive buffer among the peers that are sending, so it never overflows.
 */
final class ReceiveBudget {
  /** A peer counts as sending for one to two epochs after its last fragment. */
  private static final long EPOCH_NANOS = 20_000_000;

  private final int bufferBytes;
  private long epoch = 1;
  private long epochEndNanos;
  private int senders;
  private int sendersBefore;

  ReceiveBudget(int bufferBytes) {
    this.bufferBytes = bufferBytes;
  }

  /** Takes the epoch in which this sender was last counted, and returns the current one. */
  long countSender(long nowNanos, long countedInEpoch) {
    if (nowNanos >= epochEndNanos) {
      epoch++;
      epochEndNanos = nowNanos + EPOCH_NANOS;
      sendersBefore = senders;
      senders = 0;
    }
    if (countedInEpoch != epoch) {
      senders++;
    }
    return epoch;
  }

  int windowBytes() {
    return bufferBytes / Math.max(1, Math.max(senders, sendersBefore));
  }
}
