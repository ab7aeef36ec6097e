package io.drpml.progress;

import io.drpml.engine.Engine;
import io.drpml.transport.MonotonicClock;
import io.drpml.transport.Transport;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/** The lock, and the two things done under it: running a pass and going to sleep. */
@SuppressWarnings("ThreadPriorityCheck") // Yielding is for speed; nothing depends on it.
final class Pump {
  final ReentrantLock lock = new ReentrantLock();
  final Engine engine;
  final Batching batching;

  private final Transport transport;
  private final AtomicLong lastCallerPassNanos = new AtomicLong();

  /** Whether a thread is in {@link Transport#await}, or about to be. It does not hold the lock. */
  private volatile boolean hasSleeper;

  private boolean sleeperWoken;
  private volatile boolean stopped;

  Pump(Engine engine, Transport transport) {
    this.engine = engine;
    this.transport = transport;
    batching = new Batching(engine.size());
  }

  /** May be read without the lock. */
  long lastCallerPassNanos() {
    return lastCallerPassNanos.getOpaque();
  }

  /** May be called without the lock. */
  void onCallerGone() {
    lastCallerPassNanos.setOpaque(0);
  }

  int callerPass(long nowNanos) {
    lastCallerPassNanos.setOpaque(nowNanos);
    return run(nowNanos, true);
  }

  /**
   * Returns the work done. Whatever the engine throws is its breakdown, and fails all that waits.
   */
  int run(long nowNanos, boolean withInput) {
    batching.onSent();
    if (stopped || engine.isBroken()) {
      return 0;
    }
    try {
      return withInput ? engine.progress(nowNanos) : engine.transmit(nowNanos);
    } catch (RuntimeException | Error e) {
      engine.onBreakdown(e);
      return 0;
    }
  }

  /** Returns whether it slept; then the lock is no longer held. */
  boolean sleepUnlocked(long deadline) {
    long nowNanos = MonotonicClock.nowNanos();
    engine.prepareToSleep();
    run(nowNanos, false);
    long timeoutNanos = Math.min(deadline, engine.nextDeadline()) - nowNanos;
    if (timeoutNanos <= 0 || hasSleeper || stopped || engine.isBroken()) {
      return false;
    }
    hasSleeper = true;
    sleeperWoken = false;
    lock.unlock();
    try {
      transport.await(timeoutNanos);
    } finally {
      hasSleeper = false;
    }
    return true;
  }

  /** Whatever a caller does may change what the sleeper is waiting for. */
  void wakeSleeper() {
    if (hasSleeper && !sleeperWoken) {
      sleeperWoken = true;
      transport.wakeUp();
    }
  }

  /** The lock is not fair, so a thread that only let go of it would take it straight back. */
  void letOthersIn() {
    if (lock.hasQueuedThreads()) {
      lock.unlock();
      while (lock.hasQueuedThreads() && !lock.isLocked()) {
        Thread.yield();
      }
      lock.lock();
    }
  }

  /** No pass runs after this. */
  void stop() {
    stopped = true;
    wakeSleeper();
  }

  boolean isStopped() {
    return stopped;
  }
}
