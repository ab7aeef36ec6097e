package io.drpml.engine;

import static io.drpml.transport.Transport.NEVER;
import static java.util.Objects.requireNonNull;

import io.drpml.Request;
import io.drpml.Status;
import io.drpml.WaitInterruptedException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a request stands for. It ends exactly once, and its buffer is not touched after that. */
abstract class Operation extends Completion implements Request {
  private @Nullable Supplier<RuntimeException> failure;

  Operation(Engine engine) {
    super(engine);
  }

  abstract Status status();

  /** Withdraws the operation if nothing has come of it yet. Returns whether it is cancelled. */
  boolean tryCancel() {
    return false;
  }

  /** The result of an operation that is done, for a caller who will see it. */
  final Status result() {
    if (failure != null) {
      engine.losses.onReported(this);
    }
    return outcome();
  }

  final Status outcome() {
    if (failure != null) {
      throw failure.get();
    }
    if (!hasCompleted()) {
      engine.checkNotBroken();
    }
    return status();
  }

  final boolean hasFailed() {
    return failure != null;
  }

  final Supplier<RuntimeException> failure() {
    return requireNonNull(failure);
  }

  /** The exception is made when it is thrown, so that its stack is the waiting caller's. */
  final void fail(Supplier<RuntimeException> cause) {
    failure = cause;
    complete();
  }

  /** The wait of a blocking call, which has no handle to leave: it cancels or it finishes. */
  final Status finish() {
    if (!block(NEVER, true)) {
      if (tryCancel()) {
        throw new WaitInterruptedException("Interrupted, and so cancelled: " + this + ".");
      }
      block(NEVER, false);
    }
    return result();
  }

  @Override
  public final Status await() {
    return await(NEVER);
  }

  @Override
  public final Status await(Duration timeout) {
    return await(nanosOf(timeout));
  }

  private Status await(long timeoutNanos) {
    Driver driver = engine.driver();
    // Most of a window's requests are done when their turn comes, and need no lock.
    if (isSeenCompleted() && failure == null && !driver.isInBurst()) {
      return status();
    }
    driver.enter();
    try {
      awaitOrThrow(timeoutNanos, this);
      return result();
    } finally {
      driver.exit();
    }
  }

  @Override
  public final boolean test() {
    Driver driver = engine.driver();
    driver.enter();
    try {
      if (!isDone() || driver.isInBurst()) {
        driver.poll();
      }
      return isDone();
    } finally {
      driver.exit();
    }
  }

  @Override
  public final boolean hasEnded() {
    return isSeenCompleted() || engine.isBroken();
  }

  @Override
  public final boolean cancel() {
    return engine.driver().locked(this::tryCancel);
  }

  @Override
  public final CompletableFuture<Status> toFuture() {
    return RequestFuture.of(this);
  }
}
