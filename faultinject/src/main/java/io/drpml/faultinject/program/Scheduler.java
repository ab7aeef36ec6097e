package io.drpml.faultinject.program;

import static io.drpml.transport.Transport.NEVER;

import com.google.common.util.concurrent.Uninterruptibles;
import io.drpml.faultinject.sim.Simulation;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Passes one baton between the fibers. Its holder alone touches the simulation: it runs its
 * program, and when that waits, it runs events until some fiber is due and hands the baton on.
 */
final class Scheduler {
  /** As an operating system would, this keeps a woken rank waiting; so seeds decide races. */
  private static final long MAX_WAKE_NANOS = 500;

  /** A program that swallows the error that unwinds it is left behind. */
  static final Duration UNWINDING_LIMIT = Duration.ofSeconds(5);

  /** The referee ends every run long before. */
  private static final Duration FOR_EVER = Duration.ofNanos(NEVER);

  /** Changed by the holder of the baton, and copied by the supervisor. */
  final Set<Fiber> fibers = Collections.synchronizedSet(new LinkedHashSet<>());

  final CountDownLatch over = new CountDownLatch(1);
  final SplittableRandom random;

  private final Simulation sim;
  private final BooleanSupplier someoneIsDue = this::isSomeoneDue;
  private volatile @Nullable Fiber running;
  private volatile boolean stopped;
  private @Nullable Fiber due;
  private @Nullable Throwable breakdown;
  private long lastRunNanos;

  /** Thrown into the fibers that are left when the run is over. */
  static final class Unwind extends Error {
    private static final long serialVersionUID = 1;

    Unwind() {
      super("The simulated job is over.", null, false, false);
    }
  }

  Scheduler(Simulation sim, long seed) {
    this.sim = sim;
    random = new SplittableRandom(seed);
  }

  @Nullable Fiber running() {
    return running;
  }

  long lastRunNanos() {
    return lastRunNanos;
  }

  /** What an event threw, which is a fault of drpml's or of a test's script. */
  @Nullable Throwable breakdown() {
    return breakdown;
  }

  boolean isStopped() {
    return stopped;
  }

  /** No fiber gets the baton again. */
  void stop() {
    stopped = true;
  }

  void spawn(SimProcess process, long startNanos, Runnable body) {
    Fiber fiber = new Fiber(process, () -> live(body));
    fibers.add(fiber);
    resumeAt(fiber, startNanos);
  }

  void resumeSoon(Fiber fiber) {
    resumeAt(fiber, sim.nowNanos() + random.nextLong(MAX_WAKE_NANOS));
  }

  void resumeAt(Fiber fiber, long nanos) {
    long turn = fiber.turn;
    fiber.deadline = Math.min(fiber.deadline, nanos);
    sim.scheduleChore(nanos, () -> offer(fiber, turn));
  }

  /** Returns when the fiber is resumed. */
  void suspend(Fiber self) {
    passBaton();
    boolean interrupted = false;
    while (running != self) {
      LockSupport.park(this);
      interrupted |= Thread.interrupted();
    }
    if (interrupted) {
      self.interrupt();
    }
    checkNotStopped(self);
  }

  void checkNotStopped(Fiber self) {
    if (stopped) {
      throw self.unwind();
    }
  }

  /** Runs events until a fiber is due, and wakes it. */
  void passBaton() {
    try {
      sim.runUntil(someoneIsDue, FOR_EVER);
    } catch (RuntimeException | Error e) {
      breakdown = e;
      stopped = true;
    }
    Fiber next = stopped ? null : due;
    due = null;
    if (next == null) {
      stopped = true;
      running = null;
      over.countDown();
      return;
    }
    lastRunNanos = sim.nowNanos();
    next.turn++;
    next.deadline = NEVER;
    boolean first = !next.started;
    next.started = true;
    running = next;
    if (first) {
      next.start();
    } else if (next != Thread.currentThread()) {
      LockSupport.unpark(next);
    }
  }

  /** Goes on without a fiber that holds the baton and will never hand it back. */
  void passOver(Fiber stuck) {
    fibers.remove(stuck);
    passBaton();
  }

  /** Ends the threads that are left, one at a time. */
  void unwind() {
    for (Fiber fiber : fibers) {
      if (fiber.started) {
        running = fiber;
        LockSupport.unpark(fiber);
        Uninterruptibles.joinUninterruptibly(fiber, UNWINDING_LIMIT);
      }
    }
  }

  private boolean isSomeoneDue() {
    return due != null || stopped;
  }

  private void offer(Fiber fiber, long turn) {
    int rank = fiber.process.rank();
    if (fiber.turn != turn || !fiber.process.isAlive()) {
      return;
    }
    if (sim.isPaused(rank)) {
      sim.afterPause(rank, () -> offer(fiber, turn));
    } else {
      due = fiber;
    }
  }

  private void live(Runnable body) {
    body.run();
    if (over.getCount() > 0) {
      passOver((Fiber) Thread.currentThread());
    }
  }
}
