package io.drpml;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A send or a receive under way. A time-out or an interrupt ends a wait, not the operation. */
public interface Request {
  /**
   * Waits for the operation to end.
   *
   * @throws DrpmlException if it failed, or the thread was interrupted
   * @throws java.util.concurrent.CancellationException if it was cancelled
   */
  Status await();

  /**
   * Like {@link #await()}, for a limited time.
   *
   * @throws WaitTimeoutException if the operation is still under way
   */
  Status await(Duration timeout);

  /** Makes what progress it can without waiting, and tells whether the operation has ended. */
  boolean test();

  /** Whether the operation has ended. Unlike {@link #test}, it makes no progress. */
  boolean hasEnded();

  /** Withdraws a receive that has no message yet. Returns whether the request is now cancelled. */
  boolean cancel();

  /**
   * A future that ends as the operation does, on a pool thread and never under drpml's lock.
   * Cancelling it cancels the request, where that is still possible.
   */
  CompletableFuture<Status> toFuture();
}
