package io.drpml.engine;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Whatever runs an engine: real threads or the simulator. The engine is touched only between {@link
 * #enter} and {@link #exit}, and the other methods are called only there.
 */
public interface Driver {
  void enter();

  void exit();

  /** Something was queued for this rank; it leaves now, or with the next batch. */
  void onQueued(int destination, long bytes);

  /** Makes what progress can be made without waiting. */
  void poll();

  /**
   * Runs the engine until the completion is done, and returns whether it is. Gives up when the time
   * has run out, which {@code NEVER} does not, or if allowed to on an interrupt, whose flag stays
   * set.
   */
  boolean await(Completion completion, long timeoutNanos, boolean interruptibly);

  /** The caller goes on to wait elsewhere, as on a future, so the engine must not wait for it. */
  default void handOver() {}

  /**
   * Comes before a wait elsewhere, and outside {@link #enter}. May run the engine for a moment,
   * which is quicker than a hand-over if it is enough. Returns the nanoseconds that it took.
   */
  default long awaitBriefly(Completion completion, long timeoutNanos) {
    return 0;
  }

  /** Whether something was queued since the last wait. May be called at any time. */
  boolean isInBurst();

  /** Whether the calling thread's interrupt flag is set. */
  boolean isInterrupted();

  /** Runs users' code soon, outside the engine. */
  void callBack(Runnable task);

  /** For calls off the fast path, which can afford a lambda. */
  default <T extends @Nullable Object> T locked(Supplier<T> action) {
    enter();
    try {
      return action.get();
    } finally {
      exit();
    }
  }

  default void runLocked(Runnable action) {
    enter();
    try {
      action.run();
    } finally {
      exit();
    }
  }

  /** For traces: ns since 1970, or of virtual time. */
  long timeOfDayNanos();
}
