import static org.junit.jupiter.api.Assertions.assertEquals;

import io.drpml.Communicator;
import io.drpml.Job;
import io.drpml.MessageBuffer;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.faultinject.program.SimulatedJob;
import io.drpml.faultinject.sim.Simulation;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ConsumerTest {
  @Test
  void ranksSwapValuesInTheSimulator() {
    new SimulatedJob(Simulation.ofRanks(2).faults("loss 30%"))
        .run(ConsumerTest::swap)
        .assertSucceeded();
  }

  @Test
  void ranksSwapValuesOnRealSockets() {
    Job.local(2, Settings.defaults().with(Setting.FAULTS, "loss 30%")).stream()
        .map(
            job ->
                CompletableFuture.runAsync(
                    () -> swapAndClose(job), task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }

  private static void swapAndClose(Job job) {
    try (job) {
      swap(job.world());
    }
  }

  private static void swap(Communicator world) {
    int other = 1 - world.rank();
    int[] heard = {-1};
    world.sendRecv(
        MessageBuffer.of(new int[] {world.rank()}), other, 0, MessageBuffer.of(heard), other, 0);
    assertEquals(other, heard[0]);
  }
}
