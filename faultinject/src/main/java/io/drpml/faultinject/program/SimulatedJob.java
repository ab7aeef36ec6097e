package io.drpml.faultinject.program;

import static com.google.common.base.Preconditions.checkState;

import io.drpml.DrpmlException;
import io.drpml.Setting;
import io.drpml.faultinject.sim.Simulation;
import java.time.Duration;

/**
 * Runs one blocking program on every rank of a simulation, in virtual time. The same seed gives the
 * same run.
 *
 * <pre>{@code
 * SimulatedJob job = new SimulatedJob(Simulation.ofRanks(4).faults("loss 10%").seed(7));
 * job.run(world -> world.barrier()).assertSucceeded();
 * }</pre>
 */
public final class SimulatedJob {
  /** A few trips across a rack: enough for any rank to be the first. */
  private static final long MAX_START_NANOS = 20_000;

  private final Simulation sim;
  private final Scheduler scheduler;
  private final Referee referee;
  private final Supervisor supervisor;
  private boolean used;

  public SimulatedJob(Simulation.Builder builder) {
    sim = builder.buildUnstarted();
    scheduler = new Scheduler(sim, sim.settings(0).get(Setting.SEED));
    referee = new Referee(sim, scheduler);
    supervisor = new Supervisor(scheduler, referee);
  }

  /** For scripting faults before the run, and for reading counters after it. */
  public Simulation simulation() {
    return sim;
  }

  /** Ends the run as stalled at this virtual time. Ranks that poll for ever need it. */
  public SimulatedJob timeLimit(Duration limit) {
    referee.limitTo(limit);
    return this;
  }

  /** Each rank joins, runs the program and closes. */
  public Outcome run(RankProgram program) {
    return runMain(Main.of(program));
  }

  /** Each rank runs the main, in which {@code Job.join()} gives that rank. */
  public Outcome runMain(Main main) {
    checkState(!used, "A simulated job runs once.");
    used = true;
    for (int rank = 0; rank < sim.size(); rank++) {
      new SimProcess(rank, sim, scheduler, referee)
          .start(scheduler.random.nextLong(MAX_START_NANOS), main);
    }
    scheduler.passBaton();
    supervisor.awaitEnd();
    Outcome outcome = referee.conclude();
    Throwable breakdown = scheduler.breakdown();
    if (breakdown != null) {
      throw new DrpmlException("The simulation broke down: " + breakdown, breakdown);
    }
    return outcome;
  }
}
