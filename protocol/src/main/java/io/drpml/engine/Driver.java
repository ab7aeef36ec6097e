package io.drpml.engine;

/**
 * Whatever runs an engine: real threads or the simulator. The engine is touched only between {@link
 * #enter} and {@link #exit}, and the other methods are called only there.
 */
public interface Driver {
  void enter();

  void exit();

  /** A message was queued for this rank; it leaves now, or with the next batch. */
  void onQueued(int destination, long bytes);

  /** Whether the calling thread's interrupt flag is set. May be called at any time. */
  boolean isInterrupted();

  /** Makes what progress can be made without waiting. */
  void poll();

  /**
   * Runs the engine until the goal is met, and returns whether it was. Gives up when the time has
   * run out, which {@code NEVER} does not, or if allowed to on an interrupt, whose flag stays set.
   */
  boolean await(Goal goal, long timeoutNanos, boolean interruptibly);
}
