package io.drpml.progress;

/**
 * Decides when queued messages leave. A lone message goes at once. Those that follow it closely are
 * held to share a frame, until the caller waits, enough has gathered, or the helper takes over.
 */
final class Batching {
  /** One write with segmentation offload. */
  private static final int BATCH_BYTES = 60 << 10;

  /**
   * Reading the clock costs as much as queueing a message, so a burst does it only now and then.
   */
  private static final int CLOCK_INTERVAL = 8;

  /** The burst in which each rank was last sent to. */
  private final int[] burstByRank;

  private int burst = 1;
  private int heldMessages;
  private long heldBytes;

  Batching(int ranks) {
    burstByRank = new int[ranks];
  }

  /** Returns whether to send now. */
  boolean onQueued(int destination, long bytes) {
    boolean lone = burstByRank[destination] != burst;
    burstByRank[destination] = burst;
    heldMessages++;
    heldBytes += bytes;
    return lone || heldBytes >= BATCH_BYTES;
  }

  boolean shouldReadClock() {
    return heldMessages < CLOCK_INTERVAL || heldMessages % CLOCK_INTERVAL == 0;
  }

  boolean holdsMessages() {
    return heldMessages > 0;
  }

  void onSent() {
    heldMessages = 0;
    heldBytes = 0;
  }

  void endBurst() {
    burst++;
  }
}
