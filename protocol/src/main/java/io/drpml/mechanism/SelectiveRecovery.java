package io.drpml.mechanism;

/**
 * The default: a fragment is lost once a later transmission has arrived and the reorder window has
 * passed, which holds for resends too. Only that fragment is sent again.
 */
final class SelectiveRecovery implements RecoveryPolicy {
  private final ReorderWindow reorder = new ReorderWindow();

  @Override
  public long lostAtNanos(long transmission, Transmissions sent) {
    return sent.sentNanos(transmission)
        + sent.roundTripNanos()
        + reorder.nanos(sent.leastRoundTripNanos());
  }

  @Override
  public boolean waitsForGap() {
    return true;
  }

  @Override
  public void onLost(long transmission, Repair repair) {
    repair.resend(transmission, ResendCause.GAP);
    reorder.onLoss();
  }

  @Override
  public void onLateArrival(long extraNanos) {
    reorder.onLateArrival(extraNanos);
  }

  @Override
  public boolean repeatsTail() {
    return true;
  }
}
