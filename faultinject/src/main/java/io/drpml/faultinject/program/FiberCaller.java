package io.drpml.faultinject.program;

import static com.google.common.base.Preconditions.checkState;
import static io.drpml.transport.Transport.NEVER;

import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import io.drpml.engine.Completion;
import io.drpml.faultinject.sim.Caller;
import io.drpml.faultinject.sim.Simulation;

/** Turns a process's waits into suspensions of the fiber that calls. */
final class FiberCaller implements Caller {
  private static final long MIN_POLL_NANOS = 1_000;
  private static final long MAX_POLL_NANOS = 1_000_000;

  /** A poll takes this part of the time spent polling so far, so long spins take few polls. */
  private static final int POLL_DIVISOR = 16;

  /** More readings of the clock than this in a row are a loop that waits for it to move. */
  private static final int FREE_CLOCK_READS = 16;

  private final SimProcess process;
  private final Simulation sim;
  private final Scheduler scheduler;
  private long polledNanos;
  private int clockReads;
  private int openFutures;

  FiberCaller(SimProcess process, Simulation sim, Scheduler scheduler) {
    this.process = process;
    this.sim = sim;
    this.scheduler = scheduler;
  }

  @Override
  public void enter() {
    if (Thread.currentThread() instanceof Fiber fiber && fiber.process == process) {
      scheduler.checkNotStopped(fiber);
    } else if (!scheduler.isStopped()) {
      throw new IllegalStateException(
          "Thread '"
              + Thread.currentThread().getName()
              + "' uses simulated rank "
              + process.rank()
              + ", which only its own main thread and its callbacks may.");
    }
  }

  @Override
  public void onQueued() {
    polledNanos = 0;
    clockReads = 0;
  }

  @Override
  public void poll() {
    long nanos = Longs.constrainToRange(polledNanos / POLL_DIVISOR, MIN_POLL_NANOS, MAX_POLL_NANOS);
    polledNanos += nanos;
    sleep(nanos);
  }

  @Override
  public boolean await(Completion goal, long timeoutNanos, boolean interruptibly) {
    if (goal.isDone() || (interruptibly && isInterrupted())) {
      return goal.isDone();
    }
    if (timeoutNanos == 0 && !interruptibly) {
      // Only Request.toFuture waits like this.
      openFutures++;
      goal.listen(() -> openFutures--);
      return false;
    }
    if (timeoutNanos == 0) {
      poll();
      return goal.isDone();
    }
    onQueued();
    Fiber self = self();
    Runnable listener = () -> scheduler.resumeSoon(self);
    goal.listen(listener);
    self.goal = goal;
    long deadline = LongMath.saturatedAdd(sim.nowNanos(), timeoutNanos);
    if (deadline != NEVER) {
      scheduler.resumeAt(self, deadline);
    }
    scheduler.suspend(self);
    self.goal = null;
    goal.unlisten(listener);
    return goal.isDone();
  }

  @Override
  public boolean isInterrupted() {
    return Thread.currentThread().isInterrupted();
  }

  @Override
  public void callBack(Runnable task) {
    process.spawn(sim.nowNanos(), task::run);
  }

  boolean hasOpenFuture() {
    return openFutures > 0;
  }

  void sleep(long nanos) {
    Fiber self = self();
    scheduler.resumeAt(self, LongMath.saturatedAdd(sim.nowNanos(), nanos));
    scheduler.suspend(self);
  }

  void onClockRead() {
    if (Thread.currentThread() == scheduler.running()
        && !scheduler.isStopped()
        && ++clockReads > FREE_CLOCK_READS) {
      poll();
    }
  }

  private Fiber self() {
    enter();
    checkState(Thread.currentThread() instanceof Fiber, "The simulated job is over.");
    return (Fiber) Thread.currentThread();
  }
}
