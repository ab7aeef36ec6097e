package io.drpml.faultinject.sim;

import io.drpml.Counter;
import io.drpml.Counters;
import io.drpml.Setting;
import java.util.List;

/**
 * Counts over all ranks, which tell by changing what kind of thing is going on.
 *
 * @param freshFragments those sent for the first time
 * @param fragments resends included
 * @param mishaps changes when a frame is harmed, and for as long as a rank is paused
 * @param lullNanos how long slow links and timers may keep all of these from changing
 */
public record Activity(long freshFragments, long fragments, long mishaps, long lullNanos) {
  /** Two round trips: one to find a loss, and one to repair it. */
  private static final int TRIPS = 4;

  static Activity of(List<SimRank> ranks, List<Fabric> fabrics, long nowNanos) {
    long fragments = 0;
    long resent = 0;
    long holdNanos = 0;
    long timerNanos = 0;
    long mishaps =
        fabrics.stream().mapToLong(fabric -> fabric.framesSent() - fabric.framesArrived()).sum();
    for (SimRank rank : ranks) {
      if (rank.isStarted()) {
        Counters counters = rank.engine().counters();
        fragments += counters.get(Counter.FRAGMENTS_SENT);
        resent += counters.retransmitted();
        holdNanos = Math.max(holdNanos, rank.injector().longestHoldNanos());
        timerNanos = Math.max(timerNanos, rank.settings().get(Setting.RECOVERY_TIMER).toNanos());
        mishaps += counters.checksumFailures() + rank.injector().applied();
      }
      mishaps += rank.isPaused() && !rank.hasCrashed() ? nowNanos : 0;
    }
    long networkNanos =
        fabrics.stream()
            .mapToLong(fabric -> fabric.network.worstDelay().toNanos())
            .max()
            .orElseThrow();
    return new Activity(
        fragments - resent, fragments, mishaps, timerNanos + TRIPS * (networkNanos + holdNanos));
  }
}
