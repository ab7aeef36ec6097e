package io.drpml.progress;

import io.drpml.engine.Completion;
import io.drpml.transport.MonotonicClock;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The threads that wait. One leads: it runs passes, and sleeps on the transport when nothing
 * happens. The others follow: they park until their completion is done or the lead is free.
 */
@SuppressWarnings("ThreadPriorityCheck") // Yielding is for speed; nothing depends on it.
final class Waiters {
  /** An answer that takes longer may be waiting for this very core. */
  private static final long YIELD_AFTER_NANOS = 50_000;

  /**
   * A yield that takes longer let another thread run; if it gave the core back soon, it was a peer.
   */
  private static final long LONE_YIELD_NANOS = 4_000;

  private static final long PEER_TURN_NANOS = 200_000;

  private final Pump pump;
  private final long spinNanos;
  private final Set<Condition> followers = new LinkedHashSet<>();
  private boolean hasLeader;
  private boolean sharesCore;
  private @Nullable Thread parkedUntilLeadIsFree;

  Waiters(Pump pump, long spinNanos) {
    this.pump = pump;
    this.spinNanos = spinNanos;
  }

  boolean hasLeader() {
    return hasLeader;
  }

  void unparkWhenLeadIsFree(Thread thread) {
    parkedUntilLeadIsFree = thread;
  }

  /** Called with the lock held once. */
  void await(Completion completion, long startNanos, long deadline, boolean interruptibly) {
    // A set flag would end every sleep at once, so it is taken down for the length of the wait.
    boolean interrupted = false;
    long nowNanos = startNanos;
    while (true) {
      interrupted |=
          hasLeader
              ? follow(completion, deadline - nowNanos)
              : lead(completion, nowNanos, deadline);
      if (completion.isDone() || (interrupted && interruptibly)) {
        break;
      }
      nowNanos = MonotonicClock.nowNanos();
      if (nowNanos >= deadline) {
        break;
      }
    }
    if (!hasLeader) {
      offerLead();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** A follower that has no use for the lead passes through here too, and offers it to the next. */
  private void offerLead() {
    if (!followers.isEmpty()) {
      followers.iterator().next().signal();
    } else if (parkedUntilLeadIsFree != null) {
      LockSupport.unpark(parkedUntilLeadIsFree);
      parkedUntilLeadIsFree = null;
    }
  }

  /** Returns whether the thread was interrupted. */
  @SuppressWarnings("WaitNotInLoop") // The loop is in await.
  private boolean follow(Completion completion, long timeoutNanos) {
    Condition wake = pump.lock.newCondition();
    Runnable signal = wake::signal;
    completion.listen(signal);
    followers.add(wake);
    try {
      wake.awaitNanos(timeoutNanos);
      return false;
    } catch (InterruptedException e) {
      return true;
    } finally {
      // This thread is back under the lock, as if it had just entered.
      pump.wakeSleeper();
      followers.remove(wake);
      completion.unlisten(signal);
    }
  }

  /**
   * Runs passes until the completion is done or the deadline comes, or returns true on an
   * interrupt.
   */
  private boolean lead(Completion completion, long startNanos, long deadline) {
    hasLeader = true;
    try {
      long busyNanos = startNanos;
      boolean worked = false;
      for (long nowNanos = startNanos; ; nowNanos = MonotonicClock.nowNanos()) {
        busyNanos = worked ? nowNanos : busyNanos;
        worked = pump.callerPass(nowNanos) > 0;
        if (completion.isDone() || nowNanos >= deadline) {
          return false;
        }
        if (Thread.interrupted()) {
          return true;
        }
        pump.letOthersIn();
        if (!worked && !completion.isDone()) {
          idle(nowNanos - busyNanos, deadline);
        }
      }
    } finally {
      hasLeader = false;
    }
  }

  private void idle(long idleNanos, long deadline) {
    if (idleNanos >= spinNanos && pump.sleepUnlocked(deadline)) {
      pump.lock.lock();
      pump.engine.onWoken(MonotonicClock.nowNanos());
    } else if (sharesCore
        || idleNanos >= Math.min(spinNanos, YIELD_AFTER_NANOS)
        || !followers.isEmpty()) {
      long startNanos = MonotonicClock.nowNanos();
      Thread.yield();
      long tookNanos = MonotonicClock.nowNanos() - startNanos;
      sharesCore = tookNanos > LONE_YIELD_NANOS && tookNanos < PEER_TURN_NANOS;
    }
  }
}
