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
    hurry(Math.max(0, unit.toNanos(timeout)));
    return super.get(timeout, unit);
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    return operation.cancel() && super.cancel(mayInterruptIfRunning);
  }

  private final class Listener implements Interest {
    @Override
    public void run() {
      operation.engine.driver().callBack(RequestFuture.this::settle);
    }

    @Override
    public boolean isWaitedOn() {
      return getNumberOfDependents() > 0;
    }
  }

  /** A result that comes soon need pass through neither the helper's thread nor the pool's. */
  private void hurry(long timeoutNanos) {
    if (!isDone()) {
      operation.engine.driver().awaitBriefly(operation, timeoutNanos);
      if (operation.isSeenCompleted() && !operation.hasFailed()) {
        complete(operation.status());
      }
    }
  }

  /** A failure that nothing depends on yet may never be seen, so the close still reports it. */
  private void settle() {
    try {
      complete(
          operation
              .engine
              .driver()
              .locked(getNumberOfDependents() > 0 ? operation::result : operation::outcome));
    } catch (RuntimeException e) {
      completeExceptionally(e);
    }
  }
}
