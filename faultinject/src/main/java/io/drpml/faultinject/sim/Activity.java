package io.drpml.faultinject.sim;

import io.drpml.Counter;
import io.drpml.Counters;
import java.util.List;

/**
 * Counts over all ranks, which tell by changing what kind of thing is going on.
 *
 * @param freshFragments those sent for the first time
 * @param fragments resends included
 * @param mishaps changes when a frame is harmed, and for as long as a rank is paused
 */
public record Activity(long freshFragments, long fragments, long mishaps) {
  static Activity of(List<SimRank> ranks, List<Fabric> fabrics, long nowNanos) {
    long fragments = 0;
    long resent = 0;
    long mishaps =
        fabrics.stream().mapToLong(fabric -> fabric.framesSent() - fabric.framesArrived()).sum();
    for (SimRank rank : ranks) {
      if (rank.isStarted()) {
        Counters counters = rank.engine().counters();
        fragments += counters.get(Counter.FRAGMENTS_SENT);
        resent += counters.retransmitted();
        mishaps += counters.checksumFailures() + rank.injector().applied();
      }
      mishaps += rank.isPaused() && !rank.hasCrashed() ? nowNanos : 0;
    }
    return new Activity(fragments - resent, fragments, mishaps);
  }
}
