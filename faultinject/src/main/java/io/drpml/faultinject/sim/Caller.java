package io.drpml.faultinject.sim;

import io.drpml.engine.Completion;

/**
 * How a rank's application lets virtual time pass, when it has a thread of its own. The methods
 * mean what those of {@link io.drpml.engine.Driver} do.
 */
public interface Caller {
  void enter();

  void onQueued();

  void poll();

  boolean await(Completion goal, long timeoutNanos, boolean interruptibly);

  boolean isInterrupted();

  void callBack(Runnable task);
}
