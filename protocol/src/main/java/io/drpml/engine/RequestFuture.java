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
          operation.listen(() -> driver.callBack(future::settle));
          // The caller may now wait on the future alone, so nothing may stay held for batching.
          driver.await(operation, 0, false);
        });
    return future;
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    return operation.cancel() && super.cancel(mayInterruptIfRunning);
  }

  private void settle() {
    try {
      complete(operation.engine.driver().locked(operation::result));
    } catch (RuntimeException e) {
      completeExceptionally(e);
    }
  }
}
