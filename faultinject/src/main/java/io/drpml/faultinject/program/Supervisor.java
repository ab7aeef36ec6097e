package io.drpml.faultinject.program;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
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

  void awaitEnd() {
    while (!Uninterruptibles.awaitUninterruptibly(scheduler.over, INTERVAL)) {
      Fiber fiber = scheduler.running();
      if (fiber != null && waitsForOwnRequest(fiber)) {
        referee.end(
            Outcome.Ending.STALLED,
            "Rank "
                + fiber.process.rank()
                + " blocks on a future while one of its requests' futures is open. In the simulator, time stands still meanwhile; wait on the Request, or attach a callback.");
        scheduler.passOver(fiber);
      }
    }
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
