package io.drpml.mechanism;

import io.drpml.transport.Transport;

/**
 * Decides when a fragment is lost, and what is sent again. Each path has its own.
 *
 * <p>Whatever the policy, a path whose last transmission has no answer pings. The answer turns a
 * lost tail into a gap, so a policy needs no timer of its own.
 */
public interface RecoveryPolicy {
  /** The time of something that is not going to happen. */
  long NEVER = Transport.NEVER;

  /**
   * When the oldest missing transmission counts as lost, as far as is known now. It is asked again
   * after every ACK.
   */
  long lostAtNanos(long transmission, Transmissions sent);

  /** Whether only a gap can show a loss. Then {@link #lostAtNanos} is asked of nothing else. */
  default boolean waitsForGap() {
    return false;
  }

  /** That time has come. This must resend the transmission, and may resend more. */
  default void onLost(long transmission, Repair repair) {
    repair.resend(transmission, ResendCause.GAP);
  }

  /** The peer says that this missing transmission arrived damaged. */
  default void onDamaged(long transmission, Repair repair) {
    repair.resend(transmission, ResendCause.NACK);
  }

  /**
   * A transmission arrived after a later one, and took this much more than the least round trip.
   */
  default void onLateArrival(long extraNanos) {}

  /**
   * Whether a short unanswered tail is sent again in place of the ping, which saves a round trip.
   */
  default boolean repeatsTail() {
    return false;
  }

  /** Whether a receiver keeps a fragment that comes while an earlier one is missing. */
  default boolean keepsOutOfOrder() {
    return true;
  }
}
