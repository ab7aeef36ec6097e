package io.drpml.engine;

import static io.drpml.transport.Transport.NEVER;

import io.drpml.Status;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The future of an operation. It is completed outside the engine, since that runs users' code. */
final class RequestFuture extends CompletableFuture<Status> {
  private final Operation operation;

  private RequestFuture(Operation operation) {
    this.operation = operation;
  }

  static RequestFuture of(Operation operation) {
    RequestFuture future = new RequestFuture(operation);
    Driver driver = operation.engine.driver();
    driver.runLocked(
        () -> {
          operation.listen(future.new Listener());
          // The caller may now wait on the future alone, so nothing may stay held for batching.
          if (!driver.await(operation, 0, false)) {
            driver.handOver();
          }
        });
    return future;
  }

  @Override
  public Status join() {
    hurry(NEVER);
    return super.join();
  }

  @Override
  public Status get() throws InterruptedException, ExecutionException {
    hurry(NEVER);
    return super.get();
  }

  @Override
  public Status get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    long timeoutNanos = Math.max(0, unit.toNanos(timeout));
    return super.get(timeoutNanos - hurry(timeoutNanos), TimeUnit.NANOSECONDS);
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    return operation.cancel() && super.cancel(mayInterruptIfRunning);
  }

  private final class Listener implements Interest {
    @Override
    public void run() {
      operation.engine.driver().callBack(() -> settle(getNumberOfDependents() > 0));
    }

    @Override
    public boolean isWaitedOn() {
      return getNumberOfDependents() > 0;
    }
  }

  /**
   * A result that comes soon need pass through neither the helper's thread nor the pool's, unless
   * callbacks wait for it. Returns the time taken.
   */
  private long hurry(long timeoutNanos) {
    long tookNanos = isDone() ? 0 : operation.engine.driver().awaitBriefly(operation, timeoutNanos);
    if (operation.hasEnded()
        && (isDone() ? isCompletedExceptionally() : getNumberOfDependents() == 0)) {
      settle(true);
    }
    return tookNanos;
  }

  /** The close still reports a failure that no one is known to see. */
  private void settle(boolean seen) {
    try {
      complete(operation.engine.driver().locked(seen ? operation::result : operation::outcome));
    } catch (RuntimeException e) {
      completeExceptionally(e);
    }
  }
}
