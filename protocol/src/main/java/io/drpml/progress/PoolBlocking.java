package io.drpml.progress;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;

/** Tells a fork-join pool that one of its threads waits, so that its other tasks get another. */
final class PoolBlocking implements ForkJoinPool.ManagedBlocker {
  private final Runnable wait;
  private boolean over;

  private PoolBlocking(Runnable wait) {
    this.wait = wait;
  }

  static void run(Runnable wait) {
    PoolBlocking blocking = new PoolBlocking(wait);
    try {
      ForkJoinPool.managedBlock(blocking);
    } catch (InterruptedException | RejectedExecutionException e) {
      // The pool is stopping or has no thread to spare. The caller's buffer is in use all the same.
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      blocking.block();
    }
  }

  @Override
  public boolean block() {
    wait.run();
    over = true;
    return true;
  }

  @Override
  public boolean isReleasable() {
    return over;
  }
}
