package io.drpml.mechanism;

/**
 * Transmissions, and the means to repeat them. What is due leaves oldest first, as the window
 * allows.
 */
public interface Repair extends Transmissions {
  /** Makes the transmission's fragment due again, if it is missing. */
  void resend(long transmission, ResendCause cause);

  /**
   * Like {@link #resend}, and with it all other fragments of its vfrag, acknowledged or not. Those
   * under way on another rail are left to that rail's policy.
   */
  void resendVfrag(long transmission, ResendCause cause);
}
