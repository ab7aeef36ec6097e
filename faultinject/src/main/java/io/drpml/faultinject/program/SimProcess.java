package io.drpml.faultinject.program;

import static com.google.common.base.Preconditions.checkState;

import io.drpml.Communicator;
import io.drpml.Settings;
import io.drpml.faultinject.sim.Simulation;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One simulated rank as its program sees it. {@code Job.join()} finds it by its thread. */
public final class SimProcess {
  /** Inherited, so that a thread that the program starts is refused and does not open sockets. */
  private static final InheritableThreadLocal<@Nullable SimProcess> CURRENT =
      new InheritableThreadLocal<>();

  private final int rank;
  private final Simulation sim;
  private final Scheduler scheduler;
  private final Referee referee;
  private final FiberCaller caller;
  private boolean joined;

  SimProcess(int rank, Simulation sim, Scheduler scheduler, Referee referee) {
    this.rank = rank;
    this.sim = sim;
    this.scheduler = scheduler;
    this.referee = referee;
    caller = new FiberCaller(this, sim, scheduler);
  }

  /** The process that this thread belongs to, if it is a simulated one. */
  public static Optional<SimProcess> current() {
    return Optional.ofNullable(CURRENT.get())
        .filter(
            process -> Thread.currentThread() instanceof Fiber || !process.scheduler.isStopped());
  }

  /** The same, unless this is a thread that the program has started. */
  public static Optional<SimProcess> ofThisThread() {
    return current().filter(process -> Thread.currentThread() instanceof Fiber);
  }

  public int rank() {
    return rank;
  }

  /** Starts the rank's engine. Settings that the simulation was given override the defaults. */
  public Communicator join(Settings defaults) {
    caller.enter();
    checkState(!joined, "Rank %s has joined its job already.", rank);
    joined = true;
    sim.start(rank, defaults, caller);
    return sim.world(rank);
  }

  /** The rest of the simulation, for a program that watches it or meddles. */
  public Simulation simulation() {
    return sim;
  }

  /** Virtual time. A loop that only reads the clock lets it pass. */
  public Duration now() {
    caller.onClockRead();
    return sim.now();
  }

  /** Stands for computing, or for {@code Thread.sleep}. The engine goes on meanwhile. */
  public void sleep(Duration time) {
    caller.sleep(time.toNanos());
  }

  /** As {@code Job.close}. Only the first call does anything. */
  public void close() {
    caller.enter();
    if (!sim.engine(rank).isClosing()) {
      sim.close(rank);
    }
  }

  /** Ends the whole run. Does not return. */
  public void abort(int status) {
    caller.enter();
    referee.onAbort(rank, status);
    scheduler.suspend((Fiber) Thread.currentThread());
  }

  /** As {@code System.exit}: status 0 ends this rank, and any other the run. Does not return. */
  public void exit(int status) {
    if (status != 0) {
      abort(status);
    }
    caller.enter();
    end();
    scheduler.suspend((Fiber) Thread.currentThread());
  }

  boolean hasOpenFuture() {
    return caller.hasOpenFuture();
  }

  boolean isAlive() {
    return !sim.hasCrashed(rank);
  }

  void start(long startNanos, Main main) {
    spawn(
        startNanos,
        () -> {
          main.run();
          end();
        });
  }

  /** An exception ends the process, whichever of its fibers it comes from. */
  void spawn(long startNanos, Main body) {
    scheduler.spawn(
        this,
        startNanos,
        () -> {
          CURRENT.set(this);
          try {
            body.run();
          } catch (Throwable e) {
            if (!scheduler.isStopped()) {
              referee.onThrown(rank, e);
              end();
            } else if (((Fiber) Thread.currentThread()).wasThrowing(e)) {
              referee.onThrownBeforeEnd(rank, e);
            }
          }
        });
  }

  /** Whatever it had not sent by now is lost, as with a real process. */
  private void end() {
    if (!scheduler.isStopped()) {

      sim.crash(rank);
    }
  }
}
