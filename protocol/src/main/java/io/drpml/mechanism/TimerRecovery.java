package io.drpml.mechanism;

import com.google.common.math.LongMath;
import io.drpml.Setting;

/** The 2006 design's: gaps and NACKs go unheeded, and a fixed timer resends the whole vfrag. */
final class TimerRecovery implements RecoveryPolicy {
  private final long timerNanos;

  TimerRecovery(Setup setup) {
    timerNanos = setup.settings().get(Setting.RECOVERY_TIMER).toNanos();
  }

  @Override
  public long lostAtNanos(long transmission, Transmissions sent) {
    return LongMath.saturatedAdd(sent.sentNanos(transmission), timerNanos);
  }

  @Override
  public void onLost(long transmission, Repair repair) {
    repair.resendVfrag(transmission, ResendCause.TIMEOUT);
  }

  @Override
  public void onDamaged(long transmission, Repair repair) {}
}
