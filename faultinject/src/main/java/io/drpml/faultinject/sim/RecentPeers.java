package io.drpml.faultinject.sim;

import java.util.BitSet;

/** Counts the peers of the current period or of the one before, whichever are more. */
final class RecentPeers {
  private static final long PERIOD_NANOS = 1_000_000;

  private final BitSet current = new BitSet();
  private int count;
  private int countBefore;
  private long period;

  void add(long nowNanos, int peer) {
    moveTo(nowNanos);
    if (!current.get(peer)) {
      current.set(peer);
      count++;
    }
  }

  int size(long nowNanos) {
    moveTo(nowNanos);
    return Math.max(count, countBefore);
  }

  private void moveTo(long nowNanos) {
    long now = nowNanos / PERIOD_NANOS;
    if (now != period) {
      countBefore = now == period + 1 ? count : 0;
      count = 0;
      current.clear();
      period = now;
    }
  }
}
