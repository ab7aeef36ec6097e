package io.drpml.faultinject.program;

import java.time.Duration;
import java.util.Map;

/**
 * How a simulated job ended.
 *
 * @param report what went wrong, for people; empty if nothing did
 * @param time virtual; after a deadlock or a stall, when a rank last ran
 * @param thrown each rank's uncaught exception, those that may have caused the others first
 * @param abortStatus what was passed to {@code Job.abort}, or zero
 */
public record Outcome(
    Ending ending, String report, Duration time, Map<Integer, Throwable> thrown, int abortStatus) {
  /** Why the run is over. */
  public enum Ending {
    /** Every rank that was not crashed has returned. */
    FINISHED,
    THREW,
    ABORTED,
    /** Every rank waits, and nothing is on its way that could end a wait. */
    DEADLOCKED,
    /** Frames still move, but nothing comes of them; or the time limit was reached. */
    STALLED
  }

  public boolean succeeded() {
    return ending == Ending.FINISHED || (ending == Ending.ABORTED && abortStatus == 0);
  }

  /** Throws an AssertionError with the report, and the first exception as its cause. */
  public void assertSucceeded() {
    if (!succeeded()) {
      throw new AssertionError(report, thrown.values().stream().findFirst().orElse(null));
    }
  }
}
