package io.drpml.engine;

import static io.drpml.Communicator.ANY_SOURCE;
import static io.drpml.TestData.buffer;
import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.Communicator;
import io.drpml.Status;
import io.drpml.faultinject.program.SimulatedJob;
import io.drpml.faultinject.sim.Simulation;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SplitTest {
  @Test
  void eachPartIsOrderedByKeyAndKeepsItsMessagesFromAnEarlierSplitOfTheSameRanks() {
    new SimulatedJob(Simulation.ofRanks(5))
        .run(
            world -> {
              int color = world.rank() == 4 ? Communicator.NO_COLOR : world.rank() % 2;
              Optional<Communicator> first = world.split(color, -world.rank());
              Optional<Communicator> second = world.split(color, -world.rank());
              assertThat(first.isEmpty()).isEqualTo(world.rank() == 4);
              first.ifPresent(part -> exchange(world.rank(), part, second.orElseThrow()));
            })
        .assertSucceeded();
  }

  @Test
  void aSubgroupThatIsMadeTwiceHasTwoContexts() {
    new SimulatedJob(Simulation.ofRanks(4))
        .run(
            world -> {
              int[] members = {world.rank() | 2, world.rank() & 1};
              exchange(world.rank(), world.subgroup(members, 0), world.subgroup(members, 0));
            })
        .assertSucceeded();
  }

  /** Both hold the job's ranks 2 and 0, or 3 and 1. */
  private static void exchange(int jobRank, Communicator first, Communicator second) {
    int other = 1 - first.rank();
    assertThat(first.rank()).isEqualTo(jobRank < 2 ? 1 : 0);
    assertThat(first.jobRank(other)).isEqualTo(jobRank ^ 2);

    first.send(buffer(1), other, 0);
    second.send(buffer(2), other, 0);

    assertThat(second.recv(buffer(2), ANY_SOURCE, 0)).isEqualTo(new Status(other, 0, 2));
    assertThat(first.recv(buffer(2), other, 0)).isEqualTo(new Status(other, 0, 1));
  }
}
