package io.drpml.engine;

import static com.google.common.base.Verify.verify;

import io.drpml.Quantities;
import io.drpml.WaitInterruptedException;
import io.drpml.WaitTimeoutException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Something that happens once and can be waited for. A breakdown of the engine ends every wait. */
public class Completion {
  private static final VarHandle COMPLETED = completedField();

  /** A shorter wait is polling, and should not pay for a list of all that is pending. */
  private static final long EXPLAINED_WAIT_NANOS = 1_000_000_000;

  final Engine engine;
  private boolean completed;
  private int blockedThreads;
  private @Nullable List<Runnable> listeners;

  Completion(Engine engine) {
    this.engine = engine;
  }

  public final boolean isDone() {
    return completed || engine.isBroken();
  }

  /** The listener runs inside the engine, at once if this is done already. */
  public final void listen(Runnable listener) {
    if (isDone()) {
      listener.run();
      return;
    }
    if (listeners == null) {
      listeners = new ArrayList<>(1);
      engine.listenedTo.add(this);
    }
    listeners.add(listener);
  }

  public final void unlisten(Runnable listener) {
    if (listeners != null && listeners.remove(listener) && listeners.isEmpty()) {
      listeners = null;
      engine.listenedTo.remove(this);
    }
  }

  final boolean isWaitedOn() {
    return blockedThreads > 0
        || (listeners != null
            && listeners.stream()
                .anyMatch(
                    listener -> listener instanceof Interest interest && interest.isWaitedOn()));
  }

  /** Every wait goes through here. See {@link Driver#await}. */
  final boolean block(long timeoutNanos, boolean interruptibly) {
    blockedThreads++;
    try {
      return engine.driver().await(this, timeoutNanos, interruptibly);
    } finally {
      blockedThreads--;
    }
  }

  final boolean hasCompleted() {
    return completed;
  }

  /**
   * May be called outside the driver. If true, all that happened before the completion is visible.
   */
  final boolean isSeenCompleted() {
    return (boolean) COMPLETED.getAcquire(this);
  }

  final void complete() {
    verify(!completed, "something ended twice");
    COMPLETED.setRelease(this, true);
    engine.onCompletion();
    tellListeners();
  }

  final void tellListeners() {
    List<Runnable> told = listeners;
    if (told != null) {
      listeners = null;
      engine.listenedTo.remove(this);
      told.forEach(Runnable::run);
    }
  }

  /** An interruptible wait that throws if it ends early. What it waits for goes on. */
  final void awaitOrThrow(long timeoutNanos, Object what) {
    if (block(timeoutNanos, true)) {
      return;
    }
    if (engine.driver().isInterrupted()) {
      throw new WaitInterruptedException(
          "Interrupted while waiting for " + what + ", which goes on.");
    }
    throw new WaitTimeoutException(
        "Waited "
            + Quantities.format(Duration.ofNanos(timeoutNanos))
            + " for "
            + what
            + ", which goes on."
            + (timeoutNanos < EXPLAINED_WAIT_NANOS ? "" : "\n" + engine.describe()));
  }

  private static VarHandle completedField() {
    try {
      return MethodHandles.lookup().findVarHandle(Completion.class, "completed", boolean.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("no field 'completed'", e);
    }
  }

  static long nanosOf(Duration timeout) {
    return Math.max(0, TimeUnit.NANOSECONDS.convert(timeout));
  }
}
