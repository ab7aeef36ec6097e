package io.drpml.faultinject.sim;

import io.drpml.engine.Completion;
import java.time.Duration;

/** The caller of a rank that has no thread: whoever waits on it runs the whole simulation. */
final class StepwiseCaller implements Caller {
  /** A wait with no time limit that takes this long will never end. */
  private static final Duration HORIZON = Duration.ofHours(1);

  private final Timeline timeline;
  private final SimRank rank;

  StepwiseCaller(Timeline timeline, SimRank rank) {
    this.timeline = timeline;
    this.rank = rank;
  }

  @Override
  public void enter() {}

  @Override
  public void onQueued() {}

  @Override
  public void poll() {
    timeline.runUntil(() -> false, timeline.nowNanos());
  }

  @Override
  public boolean await(Completion goal, long timeoutNanos, boolean interruptibly) {
    boolean met =
        timeline.runUntil(
            goal::isDone, timeline.nowNanos() + Math.min(timeoutNanos, HORIZON.toNanos()));
    if (!met && timeoutNanos > HORIZON.toNanos()) {
      throw new IllegalStateException(
          "Rank "
              + rank.engine().rank()
              + " still waits for "
              + goal
              + " after an hour\n"
              + rank.engine().describe());
    }
    return met;
  }

  @Override
  public boolean isInterrupted() {
    return false;
  }

  @Override
  public void callBack(Runnable task) {
    timeline.schedule(timeline.nowNanos(), task);
  }
}
