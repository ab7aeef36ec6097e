package io.drpml.progress;

import static io.drpml.transport.Transport.NEVER;

import com.google.common.math.LongMath;
import com.google.common.util.concurrent.Uninterruptibles;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.engine.Driver;
import io.drpml.engine.Engine;
import io.drpml.engine.Goal;
import io.drpml.transport.MonotonicClock;
import io.drpml.transport.Transport;
import io.drpml.wire.Identity;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Runs an engine on the threads that call it, under one lock, so the fast path has no hand-off.
 *
 * <p>Of the threads that wait, one leads: it runs passes, and sleeps on the transport when nothing
 * happens. The others follow: they park until their goal is met or the lead is free. When no caller
 * has run a pass for a while, a helper thread does, so ACKs and resends go on during computation.
 */
@SuppressWarnings("ThreadPriorityCheck") // Yielding is for speed; nothing depends on it.
public final class ThreadedDriver implements Driver {
  private static final long TAKEOVER_NANOS = 1_000_000;

  /** A caller that only sends runs a pass this often: it reads ACKs, and lets held messages go. */
  private static final long PASS_INTERVAL_NANOS = 50_000;

  /** An answer that takes longer may be waiting for this very core. */
  private static final long YIELD_AFTER_NANOS = 50_000;

  private final ReentrantLock lock = new ReentrantLock();
  private final Transport transport;
  private final Engine engine;
  private final Batching batching;
  private final long spinNanos;
  private final Thread helper;
  private final List<Follower> followers = new ArrayList<>();
  private final AtomicLong lastCallerPassNanos = new AtomicLong();
  private boolean hasLeader;
  private long endedAtLastSignal;

  /** The thread that is in {@link Transport#await}, or about to be. It does not hold the lock. */
  private volatile @Nullable Thread sleeper;

  private boolean sleeperWoken;
  private volatile boolean helperAwaitsLeader;
  private volatile boolean stopped;

  private record Follower(Goal goal, Condition wake) {}

  private ThreadedDriver(Identity self, Settings settings, Transport transport, int ranksOnHost) {
    this.transport = transport;
    engine = new Engine(self, settings, transport, this);
    batching = new Batching(self.size());
    spinNanos =
        ranksOnHost <= Runtime.getRuntime().availableProcessors()
            ? settings.get(Setting.SPIN).toNanos()
            : 0;
    helper = new Thread(this::help, "drpml-helper-" + self.rank());
    helper.setDaemon(true);
  }

  /** The driver owns the transport from here on. */
  public static ThreadedDriver start(
      Identity self, Settings settings, Transport transport, int ranksOnHost) {
    ThreadedDriver driver = new ThreadedDriver(self, settings, transport, ranksOnHost);
    driver.helper.start();
    return driver;
  }

  public Engine engine() {
    return engine;
  }

  /** Drains and closes every link, then the transport. Only the first call does anything. */
  public void close() {
    enter();
    try {
      if (engine.isClosing()) {
        return;
      }
      engine.beginClose();
      poll();
      await(engine::isClosed, NEVER, false);
      stopped = true;
      wakeSleeper();
    } finally {
      exit();
    }
    LockSupport.unpark(helper);
    Uninterruptibles.joinUninterruptibly(helper);
    transport.close();
    engine.checkNothingLost();
  }

  @Override
  public void enter() {
    lock.lock();
    wakeSleeper();
  }

  @Override
  public void exit() {
    signalFollowers();
    lock.unlock();
  }

  @Override
  public void onQueued(int destination, long bytes) {
    boolean sendNow = batching.onQueued(destination, bytes);
    if (sendNow || batching.shouldReadClock()) {
      long nowNanos = MonotonicClock.nowNanos();
      boolean passIsDue = nowNanos - lastCallerPassNanos.getOpaque() >= PASS_INTERVAL_NANOS;
      if (passIsDue) {
        callerPass(nowNanos);
      } else if (sendNow) {
        run(nowNanos, false);
      }
    }
  }

  @Override
  public boolean isInterrupted() {
    return Thread.currentThread().isInterrupted();
  }

  @Override
  public void poll() {
    batching.endBurst();
    callerPass(MonotonicClock.nowNanos());
  }

  @Override
  public boolean await(Goal goal, long timeoutNanos, boolean interruptibly) {
    batching.endBurst();
    if (goal.isMet()) {
      if (batching.holdsMessages() || engine.hasAnswersQueued()) {
        run(MonotonicClock.nowNanos(), false);
      }
      return true;
    }
    long startNanos = MonotonicClock.nowNanos();
    long deadline = LongMath.saturatedAdd(startNanos, timeoutNanos);
    if (batching.holdsMessages() || engine.hasAnswersQueued()) {
      run(startNanos, false);
    }
    boolean interrupted = false;
    for (long nowNanos = startNanos; ; nowNanos = MonotonicClock.nowNanos()) {
      // A set flag would end every sleep at once, so it is taken down for the length of the wait.
      interrupted |= hasLeader ? follow(goal, deadline - nowNanos) : lead(goal, nowNanos, deadline);
      if (goal.isMet() || (interrupted && interruptibly) || MonotonicClock.nowNanos() >= deadline) {
        break;
      }
    }
    if (!hasLeader && !followers.isEmpty()) {
      followers.get(0).wake().signal();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return goal.isMet();
  }

  /** Returns whether the thread was interrupted. */
  @SuppressWarnings("WaitNotInLoop") // The loop is in await.
  private boolean follow(Goal goal, long timeoutNanos) {
    Follower follower = new Follower(goal, lock.newCondition());
    signalFollowers();
    followers.add(follower);
    try {
      follower.wake().awaitNanos(timeoutNanos);
      return false;
    } catch (InterruptedException e) {
      return true;
    } finally {
      followers.remove(follower);
    }
  }

  /** Runs passes until the goal is met or the deadline comes, or returns true on an interrupt. */
  private boolean lead(Goal goal, long startNanos, long deadline) {
    hasLeader = true;
    try {
      long busyNanos = startNanos;
      for (long nowNanos = startNanos; ; nowNanos = MonotonicClock.nowNanos()) {
        busyNanos = callerPass(nowNanos) > 0 ? MonotonicClock.nowNanos() : busyNanos;
        if (goal.isMet() || nowNanos >= deadline) {
          return false;
        }
        if (Thread.interrupted()) {
          return true;
        }
        signalFollowers();
        letOthersIn();
        if (nowNanos - busyNanos >= spinNanos && sleeper == null && !goal.isMet()) {
          sleep(deadline);
        } else if (nowNanos - busyNanos >= Math.min(spinNanos, YIELD_AFTER_NANOS)) {
          Thread.yield();
        }
      }
    } finally {
      hasLeader = false;
      if (helperAwaitsLeader) {
        LockSupport.unpark(helper);
      }
    }
  }

  /** The lock is not fair, so a leader that only let go of it would take it straight back. */
  private void letOthersIn() {
    if (lock.hasQueuedThreads()) {
      lock.unlock();
      while (lock.hasQueuedThreads() && !lock.isLocked()) {
        Thread.yield();
      }
      lock.lock();
    }
  }

  /** Lets go of the lock while it sleeps. */
  private void sleep(long deadline) {
    if (sleepUnlocked(deadline)) {
      lock.lock();
      engine.onWoken(MonotonicClock.nowNanos());
    }
  }

  /** Returns whether it slept; then the lock is no longer held. */
  private boolean sleepUnlocked(long deadline) {
    long nowNanos = MonotonicClock.nowNanos();
    engine.prepareToSleep();
    run(nowNanos, false);
    long timeoutNanos = Math.min(deadline, engine.nextDeadline()) - nowNanos;
    if (timeoutNanos <= 0 || engine.breakdown() != null) {
      return false;
    }
    sleeper = Thread.currentThread();
    sleeperWoken = false;
    lock.unlock();
    try {
      transport.await(timeoutNanos);
    } finally {
      sleeper = null;
    }
    return true;
  }

  /** Whatever a caller does may change what the sleeper is waiting for. */
  private void wakeSleeper() {
    if (sleeper != null && !sleeperWoken) {
      sleeperWoken = true;
      transport.wakeUp();
    }
  }

  private void signalFollowers() {
    if (!followers.isEmpty() && engine.endedOperations() != endedAtLastSignal) {
      endedAtLastSignal = engine.endedOperations();
      followers.stream()
          .filter(follower -> follower.goal().isMet())
          .forEach(follower -> follower.wake().signal());
    }
  }

  private int callerPass(long nowNanos) {
    lastCallerPassNanos.setOpaque(nowNanos);
    return run(nowNanos, true);
  }

  private int run(long nowNanos, boolean withInput) {
    batching.onSent();
    if (stopped || engine.breakdown() != null) {
      return 0;
    }
    try {
      return withInput ? engine.progress(nowNanos) : engine.transmit(nowNanos);
    } catch (RuntimeException | Error e) {
      engine.onBreakdown(e);
      return 0;
    }
  }

  private void help() {
    boolean slept = false;
    while (!stopped) {
      Thread.interrupted();
      long idleNanos = MonotonicClock.nowNanos() - lastCallerPassNanos.getOpaque();
      if (idleNanos < TAKEOVER_NANOS) {
        LockSupport.parkNanos(TAKEOVER_NANOS);
        slept = false;
      } else {
        lock.lock();
        slept = takeOver(slept);
      }
    }
  }

  /** Runs one pass and sleeps if there is no more to do. Lets go of the lock. */
  private boolean takeOver(boolean justWoken) {
    if (hasLeader || engine.breakdown() != null) {
      helperAwaitsLeader = true;
      lock.unlock();
      LockSupport.park();
      helperAwaitsLeader = false;
      return false;
    }
    long nowNanos = MonotonicClock.nowNanos();
    if (justWoken) {
      engine.onWoken(nowNanos);
    }
    batching.endBurst();
    int work = run(nowNanos, true);
    signalFollowers();
    if (work == 0 && !stopped && sleepUnlocked(NEVER)) {
      return true;
    }
    letOthersIn();
    lock.unlock();
    return false;
  }
}
