package io.drpml.reliability;

import static io.drpml.transport.Transport.NEVER;

/** When the next ACK is due. Later arrivals never postpone one that is already owed. */
final class AckSchedule {
  /** Long enough for an application that answers at once, so that the ACK rides on its reply. */
  private static final long REPLY_NANOS = 15_000;

  /** While fragments keep coming, more ACKs than this only take time from reading them. */
  private static final long STREAM_NANOS = 100_000;

  /** Gaps come thick on a lossy link, and one ACK reports them all. */
  private static final long GAP_SPACING_NANOS = 40_000;

  private long dueNanos = NEVER;
  private long retryNanos;
  private long lastSentNanos = Long.MIN_VALUE;

  long dueNanos() {
    return Math.max(dueNanos, retryNanos);
  }

  boolean isOwed() {
    return dueNanos != NEVER;
  }

  void onRefused(long nowNanos) {
    retryNanos = nowNanos + Path.RETRY_NANOS;
  }

  void onMidBurst(long nowNanos) {
    oweBy(nowNanos + STREAM_NANOS);
  }

  void onGap(long nowNanos) {
    oweBy(Math.max(nowNanos, lastSentNanos + GAP_SPACING_NANOS));
  }

  void onReplyLikely(long nowNanos) {
    oweBy(nowNanos + REPLY_NANOS);
  }

  void onSenderWaiting() {
    oweBy(0);
  }

  void onSent(long nowNanos) {
    dueNanos = NEVER;
    lastSentNanos = nowNanos;
  }

  private void oweBy(long nanos) {
    dueNanos = Math.min(dueNanos, nanos);
  }
}
