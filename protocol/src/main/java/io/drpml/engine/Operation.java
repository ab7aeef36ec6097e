package io.drpml.engine;

import static com.google.common.base.Verify.verify;
import static io.drpml.transport.Transport.NEVER;

import io.drpml.MessageBuffer;
import io.drpml.Quantities;
import io.drpml.Request;
import io.drpml.Status;
import io.drpml.WaitInterruptedException;
import io.drpml.WaitTimeoutException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A send or a receive. It ends exactly once, and its buffer is not touched after that. */
public abstract class Operation implements Request, Goal {
  final Engine engine;
  final MessageBuffer buffer;
  private boolean done;
  private @Nullable Supplier<RuntimeException> failure;

  Operation(Engine engine, MessageBuffer buffer) {
    this.engine = engine;
    this.buffer = buffer;
  }

  abstract Status status();

  /** Withdraws the operation if nothing has come of it yet. */
  abstract boolean tryCancel();

  @Override
  public final boolean isMet() {
    return done || engine.breakdown() != null;
  }

  /** The result of an operation that has ended. */
  public final Status result() {
    if (failure != null) {
      throw failure.get();
    }
    if (!done) {
      engine.checkNotBroken();
    }
    return status();
  }

  @Override
  public final Status await() {
    return await(NEVER);
  }

  @Override
  public final Status await(Duration timeout) {
    return await(Math.max(0, TimeUnit.NANOSECONDS.convert(timeout)));
  }

  private Status await(long timeoutNanos) {
    Driver driver = engine.driver();
    driver.enter();
    try {
      if (driver.await(this, timeoutNanos, true)) {
        return result();
      }
    } finally {
      driver.exit();
    }
    if (driver.isInterrupted()) {
      throw new WaitInterruptedException(
          "Interrupted while waiting for " + this + ", which goes on.");
    }
    throw new WaitTimeoutException(
        "Waited "
            + Quantities.format(Duration.ofNanos(timeoutNanos))
            + " for "
            + this
            + ", which goes on.");
  }

  @Override
  public final boolean test() {
    Driver driver = engine.driver();
    driver.enter();
    try {
      if (!isMet()) {
        driver.poll();
      }
      return isMet();
    } finally {
      driver.exit();
    }
  }

  @Override
  public final boolean cancel() {
    Driver driver = engine.driver();
    driver.enter();
    try {
      return tryCancel();
    } finally {
      driver.exit();
    }
  }

  final void complete() {
    verify(!done, "an operation ended twice");
    done = true;
    engine.onOperationEnded();
  }

  /** The exception is made when it is thrown, so that its stack is the waiting caller's. */
  final void fail(Supplier<RuntimeException> cause) {
    complete();
    failure = cause;
  }
}
