package io.drpml.faultinject.program;

import com.google.common.util.concurrent.Uninterruptibles;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Waits for a run in real time, and looks at the fiber that holds the baton. One that blocks
 * outside the simulator would otherwise hold it for ever.
 */
final class Supervisor {
  private static final Duration INTERVAL = Duration.ofMillis(100);

  /** A future that depends on other threads' work may well take a while. */
  private static final int LOOKS_AT_A_FUTURE = 20;

  private final Scheduler scheduler;
  private final Referee referee;

  private @Nullable Object lastBlocker;
  private int looks;

  Supervisor(Scheduler scheduler, Referee referee) {
    this.scheduler = scheduler;
    this.referee = referee;
  }

  /** An interrupt, such as a test's time-out, ends the run and stays set. */
  void awaitEnd() {
    try {
      while (!scheduler.over.await(INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
        Fiber fiber = scheduler.running();
        if (fiber != null) {
          lookAt(fiber);
        }
      }
    } catch (InterruptedException e) {
      callOff();
      Thread.currentThread().interrupt();
    }
  }

  private void lookAt(Fiber fiber) {
    Fiber owner = lockOwner(fiber);
    // Asked twice, since the owner may have let go just before it began to wait.
    if (owner != null && LockSupport.getBlocker(owner) == scheduler && lockOwner(fiber) == owner) {
      giveUp(
          fiber,
          "blocks on a lock that rank "
              + owner.process.rank()
              + " holds while it waits. In the simulator, time stands still meanwhile; do not hold a lock across a call that waits.");
    } else if (waitsForOwnRequest(fiber)) {
      giveUp(
          fiber,
          "blocks on a future while one of its requests' futures is open. In the simulator, time stands still meanwhile; wait on the Request, or attach a callback.");
    }
  }

  private void giveUp(Fiber stuck, String why) {
    referee.end(Outcome.Ending.STALLED, "Rank " + stuck.process.rank() + " " + why);
    scheduler.passOver(stuck);
  }

  private void callOff() {
    scheduler.stop();
    Fiber fiber = scheduler.running();
    if (fiber != null) {
      fiber.interrupt();
    }
    if (!Uninterruptibles.awaitUninterruptibly(scheduler.over, Scheduler.UNWINDING_LIMIT)) {
      Optional.ofNullable(scheduler.running()).ifPresent(scheduler::passOver);
    }
    referee.end(Outcome.Ending.STALLED, "The run was interrupted.");
  }

  /** The fiber whose lock this one waits for with no time limit, if any. */
  private @Nullable Fiber lockOwner(Fiber fiber) {
    Thread.State state = fiber.getState();
    if (state != Thread.State.BLOCKED && state != Thread.State.WAITING) {
      return null;
    }
    ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(fiber.getId());
    return List.copyOf(scheduler.fibers).stream()
        .filter(other -> info != null && other.getId() == info.getLockOwnerId())
        .findFirst()
        .orElse(null);
  }

  private boolean waitsForOwnRequest(Fiber fiber) {
    Object blocker = LockSupport.getBlocker(fiber);
    looks = blocker != null && blocker == lastBlocker ? looks + 1 : 0;
    lastBlocker = blocker;
    return looks >= LOOKS_AT_A_FUTURE
        && blocker != null
        && blocker.getClass().getEnclosingClass() == CompletableFuture.class
        && fiber.process.hasOpenFuture();
  }
}
