package io.drpml.mechanism;

/**
 * Tells the losses of a full queue from those of a lossy link. What is lost while no queue stands
 * is the link's own rate. A queue is overflowing when, while one stands, losses clearly outrun it.
 */
final class OverflowDetector {
  /** How many frames the link's rate is averaged over. */
  private static final int MEMORY_FRAMES = 1024;

  /** A rate that is not confirmed fades over this many frames, in case the link has healed. */
  private static final int FADING_FRAMES = 100_000;

  private static final double TOLERATED_FACTOR = 1.75;

  /** Chance alone seldom gives this many losses beyond the tolerated rate. */
  private static final double MAX_CHANCE_EXCESS = 8;

  private double linkRate;
  private long framesAveraged = MEMORY_FRAMES / 8;
  private double excessLosses;

  private long lastLost;
  private long roundLosses;
  private long roundRuns;

  void onLoss(long transmission) {
    roundLosses++;
    roundRuns += transmission == lastLost + 1 ? 0 : 1;
    lastLost = transmission;
  }

  /** Ends a round trip. Returns its losses if they were a queue's overflow, and else zero. */
  long endRound(long frames, boolean queueStood) {
    boolean overflowed = queueStood && lossesOutrunLink(frames);
    if (!queueStood) {
      learn(frames);
    }
    long overflow = overflowed ? roundLosses : 0;
    excessLosses = overflowed || !queueStood ? 0 : excessLosses;

    roundLosses = 0;
    roundRuns = 0;
    return overflow;
  }

  /** A run of losses counts once, since that is how a single burst overflows an empty queue. */
  private void learn(long frames) {
    framesAveraged = Math.max(frames, Math.min(MEMORY_FRAMES, framesAveraged + frames));
    linkRate += (roundRuns - linkRate * frames) / framesAveraged;
  }

  private boolean lossesOutrunLink(long frames) {
    linkRate *= Math.exp(-(double) frames / FADING_FRAMES);
    excessLosses = Math.max(0, excessLosses + roundLosses - TOLERATED_FACTOR * linkRate * frames);
    // On a link that loses nothing, a single loss is proof.
    return excessLosses > Math.min(MAX_CHANCE_EXCESS, linkRate * MEMORY_FRAMES / 2);
  }
}
