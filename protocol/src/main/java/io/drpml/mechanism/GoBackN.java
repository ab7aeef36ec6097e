package io.drpml.mechanism;

/** The receiver takes only the next fragment, and at a gap the sender starts again from there. */
final class GoBackN implements RecoveryPolicy {
  @Override
  public long lostAtNanos(long transmission, Transmissions sent) {
    return sent.sentNanos(transmission);
  }

  @Override
  public boolean waitsForGap() {
    return true;
  }

  @Override
  public void onLost(long transmission, Repair repair) {
    goBack(transmission, ResendCause.GAP, repair);
  }

  @Override
  public void onDamaged(long transmission, Repair repair) {
    goBack(transmission, ResendCause.NACK, repair);
  }

  @Override
  public boolean keepsOutOfOrder() {
    return false;
  }

  private static void goBack(long transmission, ResendCause cause, Repair repair) {
    repair.resend(transmission, cause);
    for (long later = transmission + 1; later < repair.next(); later++) {
      repair.resend(later, ResendCause.ALONGSIDE);
    }
  }
}
