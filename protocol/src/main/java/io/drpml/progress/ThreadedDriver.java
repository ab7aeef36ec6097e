package io.drpml.progress;

import static io.drpml.transport.Transport.NEVER;

import com.google.common.math.LongMath;
import com.google.common.util.concurrent.Uninterruptibles;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.engine.Completion;
import io.drpml.engine.Driver;
import io.drpml.engine.Engine;
import io.drpml.engine.Hosts;
import io.drpml.transport.MonotonicClock;
import io.drpml.transport.Rail;
import io.drpml.wire.Identity;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Runs an engine on the threads that call it, under one lock, so the fast path has no hand-off. */
public final class ThreadedDriver implements Driver {
  /** A caller that only sends runs a pass this often: it reads ACKs, and lets held messages go. */
  private static final long PASS_INTERVAL_NANOS = 50_000;

  /** Beside a longer wait, the time that a hand-over takes does not matter. */
  private static final long BRIEF_WAIT_NANOS = 2_000_000;

  private final List<Rail> rails;
  private final Engine engine;
  private final Pump pump;
  private final Waiters waiters;

  /** Null under manual progress. */
  private final @Nullable Thread background;

  private @Nullable ForkJoinPool callbacks;

  private ThreadedDriver(
      Identity self, Settings settings, List<Rail> rails, Hosts hosts, int ranksOnHost) {
    this.rails = rails;
    engine = new Engine(self, settings, rails, hosts, this);
    pump = new Pump(engine, rails.get(0).transport());
    boolean fitsCores = ranksOnHost <= Runtime.getRuntime().availableProcessors();
    waiters = new Waiters(pump, fitsCores ? settings.get(Setting.SPIN).toNanos() : 0);
    background =
        switch (settings.get(Setting.PROGRESS)) {
          case "manual" -> null;
          case "dedicated" -> new Thread(this::leadUntilClosed, "drpml-progress-" + self.rank());
          default -> new Thread(new Helper(pump, waiters), "drpml-helper-" + self.rank());
        };
  }

  /** The driver owns the rails from here on. */
  public static ThreadedDriver start(
      Identity self, Settings settings, List<Rail> rails, Hosts hosts, int ranksOnHost) {
    ThreadedDriver driver = new ThreadedDriver(self, settings, rails, hosts, ranksOnHost);
    if (driver.background != null) {
      driver.background.setDaemon(true);
      driver.background.start();
    }
    return driver;
  }

  public Engine engine() {
    return engine;
  }

  /** Drains and closes every link, then the transport. Only the first call does anything. */
  public void close() {
    if (!locked(this::closeLinks)) {
      return;
    }
    if (background != null) {
      LockSupport.unpark(background);
      Uninterruptibles.joinUninterruptibly(background);
    }
    rails.forEach(rail -> rail.transport().close());
    runLocked(engine::checkNothingLost);
  }

  @Override
  public void enter() {
    pump.lock.lock();
    pump.wakeSleeper();
  }

  @Override
  public void exit() {
    pump.lock.unlock();
  }

  @Override
  public void onQueued(int destination, long bytes) {
    // With no thread in the background, a held message could wait for ever.
    boolean sendNow = pump.batching.onQueued(destination, bytes) || background == null;
    if (sendNow || pump.batching.shouldReadClock()) {
      long nowNanos = MonotonicClock.nowNanos();
      if (nowNanos - pump.lastCallerPassNanos() >= PASS_INTERVAL_NANOS) {
        pump.callerPass(nowNanos);
      } else if (sendNow) {
        pump.run(nowNanos, false);
      }
    }
  }

  @Override
  public void poll() {
    pump.batching.endBurst();
    pump.callerPass(MonotonicClock.nowNanos());
    if (background == null) {
      sendOwedAcks();
    }
  }

  @Override
  public boolean await(Completion completion, long timeoutNanos, boolean interruptibly) {
    pump.batching.endBurst();
    if (pump.batching.holdsMessages()) {
      pump.run(MonotonicClock.nowNanos(), false);
    }
    if (!completion.isDone()) {
      long nowNanos = MonotonicClock.nowNanos();
      long deadline = LongMath.saturatedAdd(nowNanos, timeoutNanos);
      if (ForkJoinTask.inForkJoinPool()) {
        PoolBlocking.run(() -> waiters.await(completion, nowNanos, deadline, interruptibly));
      } else {
        waiters.await(completion, nowNanos, deadline, interruptibly);
      }
      if (background == null) {
        sendOwedAcks();
      }
    }
    return completion.isDone();
  }

  @Override
  public void handOver() {
    pump.onCallerGone();
    LockSupport.unpark(background);
  }

  @Override
  public long awaitBriefly(Completion completion, long timeoutNanos) {
    // Under manual progress a future would then end or not by the luck of its timing.
    if (background == null) {
      return 0;
    }
    long startNanos = MonotonicClock.nowNanos();
    if (!locked(() -> await(completion, Math.min(timeoutNanos, BRIEF_WAIT_NANOS), true))) {
      handOver();
    }
    return MonotonicClock.nowNanos() - startNanos;
  }

  @Override
  public long timeOfDayNanos() {
    return ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
  }

  @Override
  public boolean isInBurst() {
    return pump.batching.isInBurst();
  }

  @Override
  public boolean isInterrupted() {
    return Thread.currentThread().isInterrupted();
  }

  /** The pool's threads are daemons, and end by themselves when idle. */
  @Override
  public void callBack(Runnable task) {
    if (callbacks == null) {
      int threads = Math.max(2, Runtime.getRuntime().availableProcessors());
      callbacks =
          new ForkJoinPool(threads, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, true);
    }
    callbacks.execute(
        () -> {
          long lastPassNanos = pump.lastCallerPassNanos();
          task.run();
          // A callback that has called in leaves no one to read the answer.
          if (pump.lastCallerPassNanos() != lastPassNanos) {
            handOver();
          }
        });
  }

  /** An ACK cannot wait for a reply to ride on when no thread would send it if none came. */
  private void sendOwedAcks() {
    engine.prepareToSleep();
    pump.run(MonotonicClock.nowNanos(), false);
  }

  private boolean closeLinks() {
    if (engine.isClosing()) {
      return false;
    }
    engine.beginClose();
    await(engine.closed(), NEVER, false);
    pump.stop();
    return true;
  }

  private void leadUntilClosed() {
    runLocked(() -> await(engine.closed(), NEVER, false));
  }
}
