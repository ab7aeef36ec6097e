package io.drpml.mechanism;

/**
 * Decides how many bytes may be in flight, and how fast they leave. Each path has its own. Over TCP
 * the kernel decides, and the policy's answers are not used.
 */
@FunctionalInterface
public interface CongestionPolicy {
  /** The receiver's own limit applies as well, and one frame may always be in flight. */
  long windowBytes();

  /** No fragment leaves before this time. */
  default long nextSendNanos() {
    return 0;
  }

  default void onSent(long nowNanos, int frameBytes) {}

  /** The window or its pace held data back. Only then is there reason to grow. */
  default void onLimited() {}

  /** An ACK has echoed a new transmission, and so measured a round trip. */
  default void onEcho(long nowNanos, Transmissions sent) {}

  /** The recovery policy has found this transmission lost. Damage is not reported. */
  default void onLoss(long transmission, Transmissions sent) {}

  /** Nothing has been answered for so long that what was known of the path no longer holds. */
  default void onSilence() {}
}
