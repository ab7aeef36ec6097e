package io.drpml.faultinject.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.MessageBuffer;
import io.drpml.PeerFailedException;
import io.drpml.Request;
import io.drpml.wire.AckHeader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class SimulationTest {
  private final Simulation sim = Simulation.ofRanks(3).build();

  @Test
  void heldFramesArriveOnlyWhenReleased() {
    sim.hold(0, 1);
    Request receive = exchange(0, 1);
    assertThat(receive.test()).isFalse();

    sim.release(0, 1);

    assertThat(sim.runUntil(receive::test, Duration.ofNanos(50_000))).isTrue();
  }

  @Test
  void aPartitionCutsBothWaysOfOnePairUntilItHeals() {
    sim.partition(0, 1);
    List<Request> receives = List.of(exchange(0, 1), exchange(1, 0), exchange(0, 2));
    assertThat(receives).map(Request::test).containsExactly(false, false, true);

    sim.heal();

    receives.forEach(Request::await);
  }

  @Test
  void aCrashedRankStaysDead() {
    sim.crash(1);
    sim.resume(1);

    assertThatThrownBy(() -> sim.world(0).ssend(MessageBuffer.empty(), 1, 0))
        .isInstanceOf(PeerFailedException.class);
  }

  @Test
  void eventsRunInOrderOfTimeAndThenOfScheduling() {
    List<int[]> ran = new ArrayList<>();
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 1000; i++) {
      int[] event = {random.nextInt(50), i};
      sim.schedule(event[0], () -> ran.add(event));
    }

    sim.runFor(Duration.ofNanos(50));

    assertThat(ran).hasSize(1000).isSortedAccordingTo(Arrays::compare);
  }

  @Test
  void theSmallestMtuIsThatOfTheLargestAck() {
    assertThat(Network.MIN_FRAME_BYTES).isEqualTo(AckHeader.bytes(AckHeader.MAX_MASKS));
  }

  private Request exchange(int source, int destination) {
    Request receive = sim.world(destination).irecv(MessageBuffer.empty(), source, 0);
    sim.world(source).send(MessageBuffer.empty(), destination, 0);
    sim.runFor(Duration.ofMillis(10));
    return receive;
  }
}
