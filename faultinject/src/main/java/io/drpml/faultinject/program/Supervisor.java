package io.drpml.faultinject.program;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

import java.util.concurrent.TimeUnit;
/**
 * Waits for a run in real time, and looks at the fiber that holds the baton. One that blocks outside
 * the simulator would otherwise hold it for ever.
 */
final class Supervisor {
  private static final Duration INTERVAL = Duration.ofMillis(10);

  /** A future that depends on other threads' work may well take a while. */
  private static final int LOOKS_AT_A_FUTURE = 200;

  private final Scheduler scheduler;
  private final Referee referee;
  private volatile boolean sawExit;
  private @Nullable Object lastBlocker;
  private int looks;

  Supervisor(Scheduler scheduler, Referee referee) {
    this.scheduler = scheduler;
    this.referee = referee;
  }

  /** Whether a rank has called {@code System.exit}. */
  boolean isExiting() {
    Fiber fiber = scheduler.running();
    return (fiber != null && isInExit(fiber)) || sawExit;
  }

  void awaitEnd() {
    while (!Uninterruptibles.awaitUninterruptibly(scheduler.over, INTERVAL)) {
      Fiber fiber = scheduler.running();
      if (fiber == null || fiber.getState() == Thread.State.RUNNABLE) {
        continue;
      }
      if (isInExit(fiber)) {
        sawExit = true;
        fiber.process.exit();
        scheduler.passOver(fiber);
      } else if (waitsForOwnRequest(fiber)) {
        referee.end(Outcome.Ending.STALLED, "Rank " + fiber.process.rank()
            + " blocks on a future while one of its requests' futures is open. In the simulator, time stands still meanwhile; wait on the Request, or attach a callback.");
        scheduler.passOver(fiber);
      }
    }
  }

  private boolean waitsForOwnRequest(Fiber fiber) {
    Object blocker = LockSupport.getBlocker(fiber);
    looks = blocker != null && blocker == lastBlocker ? looks + 1 : 0;
    lastBlocker = blocker;
    return looks >= LOOKS_AT_A_FUTURE && blocker != null && blocker.getClass().getEnclosingClass() == CompletableFuture.class && fiber.process.hasOpenFuture();
  }

  private static boolean isInExit(Fiber fiber) {
    return Arrays.stream(fiber.getStackTrace()).anyMatch(frame -> frame.getClassName().equals("java.lang.Shutdown") && frame.getMethodName().equals("exit"));
  }
}
