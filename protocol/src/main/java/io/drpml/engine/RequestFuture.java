package io.drpml.engine;

import io.drpml.Status;
import java.util.concurrent.CompletableFuture;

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
          driver.await(operation, 0, false);
        });
    return future;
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
