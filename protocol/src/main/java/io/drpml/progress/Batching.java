package io.drpml.progress;

/**
 * Decides when queued messages leave. A burst is what is sent between two waits. Its first message
 * to a rank goes at once, unless the last burst to that rank was long. The others are held to share
 * a frame, until the caller waits, enough has gathered, or the helper takes over.
 */
final class Batching {
  /** One write with segmentation offload. */
  private static final int BATCH_BYTES = 60 << 10;

  /** A burst this long is a stream, whose first message is not worth a system call of its own. */
  private static final int LONG_BURST = 16;

  /**
   * Reading the clock costs as much as queueing a message, so a burst does it only now and then.
   */
  private static final int CLOCK_INTERVAL = 16;

  /** A slow sender shows itself within its first few messages. */
  private static final int ALWAYS_TIMED = 3;

  /** The last burst in which each rank was sent to, and how many messages it got then. */
  private final int[] burstByRank;

  private final byte[] messagesByRank;
  private int burst = 1;
  private boolean inBurst;
  private int heldMessages;
  private long heldBytes;

  Batching(int ranks) {
    burstByRank = new int[ranks];
    messagesByRank = new byte[ranks];
  }

  /** Returns whether to send now. */
  boolean onQueued(int destination, long bytes) {
    boolean first = burstByRank[destination] != burst;
    int before = messagesByRank[destination];
    burstByRank[destination] = burst;
    messagesByRank[destination] = (byte) (first ? 1 : Math.min(LONG_BURST, before + 1));
    inBurst = true;
    heldMessages++;
    heldBytes += bytes;
    return (first && before < LONG_BURST) || heldBytes >= BATCH_BYTES;
  }

  boolean shouldReadClock() {
    return heldMessages <= ALWAYS_TIMED || heldMessages % CLOCK_INTERVAL == 0;
  }

  boolean holdsMessages() {
    return heldMessages > 0;
  }

  void onSent() {
    heldMessages = 0;
    heldBytes = 0;
  }

  /** Read without the lock, which is enough for a thread to see its own sends. */
  boolean isInBurst() {
    return inBurst;
  }

  void endBurst() {
    burst++;
    inBurst = false;
  }
}
