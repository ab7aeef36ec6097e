package io.drpml.faultinject.program;

import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.MessageBuffer;
import io.drpml.faultinject.sim.Simulation;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class SimulatedWaitsTest {
  @Test
  void probingARankThatHasClosedLetsTimePass() {
    Outcome outcome =
        new SimulatedJob(Simulation.ofRanks(2))
            .timeLimit(Duration.ofSeconds(1))
            .run(
                world -> {
                  world.barrier();
                  while (world.rank() == 1) {
                    assertThat(world.iprobe(0, 1)).isEmpty();
                  }
                });

    assertThat(outcome.report()).startsWith("The job is not over after 1s");
  }

  @Test
  void aDeadlockInASetNamesARequest() {
    Outcome outcome =
        new SimulatedJob(Simulation.ofRanks(2))
            .run(
                world ->
                    world
                        .requestSet(
                            List.of(world.irecv(MessageBuffer.empty(), 1 - world.rank(), 7)))
                        .awaitAll());

    assertThat(outcome.report()).contains("among them the receive from rank 1 with tag 7");
  }
}
