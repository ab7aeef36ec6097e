import io.drpml.mechanism.RecoveryPolicy;
import io.drpml.mechanism.Transmissions;

/** A recovery policy of one's own: a fragment is lost when the third after it has arrived. */
public final class ThreeLater implements RecoveryPolicy {
  /** The last fragments of a burst have no third after them, and need a timer. */
  private static final long TIMEOUT_NANOS = 5_000_000;

  @Override
  public long lostAtNanos(long transmission, Transmissions sent) {
    return sent.sentNanos(transmission) + (sent.echoed() >= transmission + 3 ? 0 : TIMEOUT_NANOS);
  }
}
