package io.drpml.mechanism;

/** Slow start, one more frame in each round trip, and half the window after a round with loss. */
final class Reno implements CongestionPolicy {
  private static final int INITIAL_FRAMES = 10;

  private final int frameBytes;
  private double windowBytes;
  private double thresholdBytes = Double.POSITIVE_INFINITY;
  private long landedBytes;

  /** The transmissions before this one were sent under a window that has since been cut. */
  private long firstAfterCut;

  /** The transmission that was next when the window last held data back. */
  private long limitedUntil;

  private boolean limited;

  Reno(Setup setup) {
    frameBytes = setup.frameBytes();
    windowBytes = (double) INITIAL_FRAMES * frameBytes;
  }

  @Override
  public long windowBytes() {
    return (long) windowBytes;
  }

  @Override
  public void onLimited() {
    limited = true;
  }

  @Override
  public void onEcho(long nowNanos, Transmissions sent) {
    long bytes = sent.landedBytes() - landedBytes;
    landedBytes = sent.landedBytes();
    limitedUntil = limited ? sent.next() : limitedUntil;
    limited = false;
    if (sent.echoed() >= firstAfterCut && sent.echoed() < limitedUntil) {
      double share = Math.min(1, bytes / windowBytes);
      windowBytes += share * (windowBytes < thresholdBytes ? windowBytes : frameBytes);
    }
  }

  @Override
  public void onLoss(long transmission, Transmissions sent) {
    if (transmission >= firstAfterCut) {
      firstAfterCut = sent.next();
      thresholdBytes = Math.max(windowBytes / 2, 2.0 * frameBytes);
      windowBytes = thresholdBytes;
    }
  }

  @Override
  public void onSilence() {
    if (windowBytes > frameBytes) {
      thresholdBytes = Math.max(windowBytes / 2, 2.0 * frameBytes);
      windowBytes = frameBytes;
    }
  }
}
