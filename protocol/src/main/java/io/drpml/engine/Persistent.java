package io.drpml.engine;

import static com.google.common.base.Preconditions.checkState;

import io.drpml.MessageBuffer;
import io.drpml.PersistentRequest;
import io.drpml.Status;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Starts a new operation each time, from arguments that were checked once. */
final class Persistent implements PersistentRequest {
  private final Driver driver;
  private final MessageBuffer buffer;
  private final Supplier<Operation> starter;
  private volatile @Nullable Operation latest;

  Persistent(Driver driver, MessageBuffer buffer, Supplier<Operation> starter) {
    this.buffer = buffer;
    this.driver = driver;
    this.starter = starter;
  }

  Operation latest() {
    Operation operation = latest;
    if (operation == null) {
      throw new IllegalStateException("The persistent request has not been started.");
    }
    return operation;
  }

  @Override
  public void start() {
    buffer.checkUsable();
    driver.enter();
    try {
      Operation before = latest;
      checkState(
          before == null || before.isDone(),
          "The persistent request is still under way: %s.",
          before);
      latest = starter.get();
    } finally {
      driver.exit();
    }
  }

  @Override
  public Status await() {
    return latest().await();
  }

  @Override
  public Status await(Duration timeout) {
    return latest().await(timeout);
  }

  @Override
  public boolean test() {
    return latest().test();
  }

  @Override
  public boolean hasEnded() {
    return latest().hasEnded();
  }

  @Override
  public boolean cancel() {
    return latest().cancel();
  }

  @Override
  public CompletableFuture<Status> toFuture() {
    return latest().toFuture();
  }
}
