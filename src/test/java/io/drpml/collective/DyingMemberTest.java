package io.drpml.collective;

import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.Communicator;
import io.drpml.Job;
import io.drpml.PeerFailedException;
import io.drpml.Setting;
import io.drpml.faultinject.program.SimProcess;
import io.drpml.faultinject.program.SimulatedJob;
import io.drpml.faultinject.sim.Simulation;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DyingMemberTest {
  private static final int SIZE = 6;
  private static final int ROOT = 1;
  private static final int MOMENTS = 8;

  private int results;
  private int errors;
  private int ended;

  /** The survivors stay in the job, so that no wait is ended for them by another's leaving. */
  @ParameterizedTest
  @EnumSource
  void eachSurvivorGetsTheRightResultOrTheDeadRanksName(Trial trial) {
    for (int count : new int[] {2, 4200}) {
      long nanos =
          new SimulatedJob(Simulation.ofRanks(SIZE))
              .run(world -> trial.run(world, count, ROOT, 0))
              .time()
              .toNanos();
      for (int victim = 0; victim < SIZE; victim++) {
        for (int moment = victim % 2; moment < MOMENTS; moment += 2) {
          run(trial, count, victim, nanos * moment / MOMENTS, (victim + moment) % 4 == 0);
        }
      }
    }

    assertThat(errors).isPositive();
    assertThat(results).isPositive();
  }

  /** A silent death is known only by the time-out. */
  private void run(Trial trial, int count, int victim, long deathNanos, boolean silent) {
    SimulatedJob job =
        new SimulatedJob(Simulation.ofRanks(SIZE).set(Setting.PEER_TIMEOUT, "1s").seed(deathNanos));
    Simulation sim = job.simulation();
    sim.schedule(deathNanos, silent ? () -> sim.pause(victim) : () -> sim.crash(victim));
    ended = 0;

    job.timeLimit(Duration.ofMinutes(1))
        .runMain(
            () -> {
              Communicator world = Job.join().world();
              for (int salt = 0; salt < 2; salt++) {
                try {
                  trial.run(world, count, ROOT, salt);
                  results += world.rank() == victim ? 0 : 1;
                } catch (PeerFailedException e) {
                  assertThat(e.rank()).isEqualTo(victim);
                  errors++;
                }
              }
              ended += world.rank() == victim ? 0 : 1;
              while (ended < SIZE - 1) {
                SimProcess.current().orElseThrow().sleep(Duration.ofMillis(100));
              }
              sim.crash(victim);
            })
        .assertSucceeded();

    assertThat(ended).isEqualTo(SIZE - 1);
  }
}
