package io.drpml.progress;

import static io.drpml.transport.Transport.NEVER;

import io.drpml.transport.MonotonicClock;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs passes when no caller has for a while, so that ACKs and resends go on during computation.
 */
final class Helper implements Runnable {
  private static final long TAKEOVER_NANOS = 1_000_000;

  /**
   * Each look takes a core from a caller for some tens of microseconds. So the longer callers have
   * kept up without a break, the rarer it is: a takeover is late by a small share of that time.
   */
  private static final long NAP_GROWTH_NANOS = 20_000;

  private static final long MAX_NAP_NANOS = 5_000_000;

  private final Pump pump;
  private final Waiters waiters;
  private long napNanos = TAKEOVER_NANOS;
  private boolean justWoken;

  Helper(Pump pump, Waiters waiters) {
    this.pump = pump;
    this.waiters = waiters;
  }

  @Override
  public void run() {
    while (!pump.isStopped()) {
      // Nobody has cause to interrupt this thread, and a set flag would make it spin.
      Thread.interrupted();
      if (MonotonicClock.nowNanos() - pump.lastCallerPassNanos() < TAKEOVER_NANOS) {
        LockSupport.parkNanos(napNanos);
        napNanos = Math.min(MAX_NAP_NANOS, napNanos + NAP_GROWTH_NANOS);
        justWoken = false;
      } else {
        napNanos = TAKEOVER_NANOS;
        pump.lock.lock();
        justWoken = takeOver();
      }
    }
  }

  /** Runs one pass, and lets go of the lock. Returns whether it then slept on the transport. */
  private boolean takeOver() {
    // The wait for the lock may have used up the unpark that came with the stop.
    if (pump.isStopped()) {
      pump.lock.unlock();
      return false;
    }
    if (waiters.hasLeader() || pump.engine.isBroken()) {
      waiters.unparkWhenLeadIsFree(Thread.currentThread());
      pump.lock.unlock();
      LockSupport.park();
      return false;
    }
    long nowNanos = MonotonicClock.nowNanos();
    if (justWoken) {
      pump.engine.onWoken(nowNanos);
    }
    pump.batching.endBurst();
    if (pump.run(nowNanos, true) == 0 && pump.sleepUnlocked(NEVER)) {
      return true;
    }
    pump.letOthersIn();
    pump.lock.unlock();
    return false;
  }
}
