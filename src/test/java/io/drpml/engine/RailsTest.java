package io.drpml.engine;

import static io.drpml.TestData.buffer;
import static io.drpml.TestData.patterned;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import io.drpml.Counter;
import io.drpml.MessageBuffer;
import io.drpml.PathStatus;
import io.drpml.PathStatus.State;
import io.drpml.Request;
import io.drpml.faultinject.sim.Effect;
import io.drpml.faultinject.sim.Network;
import io.drpml.faultinject.sim.SimLink;
import io.drpml.faultinject.sim.Simulation;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RailsTest {
  private static final Network SLOWER =
      new Network(Duration.ofNanos(50_000), 1_000_000_000L, 1 << 20, 1464);
  private static final Duration FAILOVER = Duration.ofMillis(100);

  private final Simulation sim = Simulation.ofRanks(2).rails(Network.RACK, SLOWER).build();

  @Test
  void trafficKeepsToThePreferredRailWhileItIsWell() {
    streamFor(Duration.ofMillis(200));

    assertThat(sim.paths(0)).map(PathStatus::state).containsExactly(State.ACTIVE, State.STANDBY);
    assertThat(sim.paths(0).get(1).fragmentsSent()).isZero();
    assertThat(sim.paths(1).get(1).framesReceived()).isPositive();
  }

  @ParameterizedTest
  @CsvSource({
    "0, DROP, 100",
    "1, DROP, 100",
    "0, DAMAGE_HEADER, 100",
    "0, DAMAGE_PAYLOAD, 100",
    "0, DAMAGE_PAYLOAD, 25",
    "0, DROP, 50"
  })
  void trafficLeavesADeadOrDamagingRailWithinATenthOfASecondAndReturnsWhenItHeals(
      int from, Effect effect, int percent) {
    streamFor(Duration.ofMillis(50));
    SimLink link = sim.link(from, 1 - from, 0);
    link.always(effect, frame -> link.frames().size() * 37 % 100 < percent);
    Duration start = sim.now();

    while (sim.paths(0).get(1).fragmentsSent() == 0) {
      streamFor(Duration.ofMillis(1));
    }

    assertThat(sim.now().minus(start)).isLessThan(FAILOVER);
    assertThat(sim.paths(0).get(0).state()).isIn(State.SILENT, State.DAMAGING);
    assertThat(sim.counters(0).get(Counter.RAILS_LEFT)).isEqualTo(1);
    sim.heal();
    streamFor(Duration.ofMillis(300));
    assertThat(sim.paths(0)).map(PathStatus::state).containsExactly(State.ACTIVE, State.STANDBY);
    sim.assertNothingRetained();
  }

  @Test
  void aRailThatIsDeadFromTheStartDelaysTheFirstMessageOnlyBriefly() {
    sim.link(0, 1, 0).always(Effect.DROP, frame -> true);
    sim.link(1, 0, 0).always(Effect.DROP, frame -> true);

    assertThat(sim.transfer(0, 1, patterned(8))).isEqualTo(patterned(8));

    assertThat(sim.now()).isLessThan(FAILOVER);
    sim.close(0);
    sim.close(1);
    assertThat(sim.now()).isLessThan(Duration.ofMillis(200));
  }

  @Test
  void aCloseGetsThroughWhenTheRailLastUsedHasDied() {
    sim.transfer(0, 1, patterned(8));
    sim.transfer(1, 0, patterned(8));
    sim.assertNothingRetained();
    sim.link(0, 1, 0).always(Effect.DROP, frame -> true);
    sim.link(1, 0, 0).always(Effect.DROP, frame -> true);

    sim.close(0);

    assertThat(sim.now()).isLessThan(FAILOVER);
  }

  @Test
  void neitherAPauseNorLossOnAllRailsMovesTheTraffic() {
    Simulation lossy = Simulation.ofRanks(2).rails(Network.RACK, SLOWER).faults("loss 5%").build();
    lossy.transfer(0, 1, patterned(4 << 20));
    lossy.pause(1);
    lossy.world(0).send(buffer(50_000), 1, 0);
    lossy.runFor(Duration.ofSeconds(12));
    lossy.resume(1);

    lossy.world(1).recv(buffer(50_000), 0, 0);

    assertThat(lossy.counters(0).retransmitted()).isPositive();
    assertThat(lossy.counters(0).get(Counter.RAILS_LEFT)).isZero();
  }

  @Test
  void aLargeMessageIsStripedOverEqualRailsAndASmallOneIsNot() {
    Simulation two = Simulation.ofRanks(2).rails(Network.RACK, Network.RACK).build();
    Simulation one = Simulation.ofRanks(2).build();
    IntStream.range(0, 20).forEach(i -> two.transfer(0, 1, patterned(100)));
    assertThat(two.paths(0).get(1).fragmentsSent()).isZero();

    assertThat(two.transfer(0, 1, patterned(16 << 20)))
        .isEqualTo(one.transfer(0, 1, patterned(16 << 20)));

    assertThat(two.now().multipliedBy(18)).isLessThan(one.now().multipliedBy(10));
    assertThat(two.counters(0).get(Counter.RAILS_LEFT)).isZero();
    assertThat(two.counters(0).get(Counter.RESENT_AFTER_GAP)).isZero();
  }

  @Test
  void aRailWithASmallerMtuTakesOverInTheMiddleOfALargeMessage() {
    Network jumbo = new Network(Duration.ofNanos(5000), 10_000_000_000L, 1 << 20, 8964);
    Simulation mixed = Simulation.ofRanks(2).rails(jumbo, SLOWER).build();
    SimLink first = mixed.link(0, 1, 0);
    first.always(Effect.DROP, frame -> first.frames().size() > 500);

    assertThat(mixed.transfer(0, 1, patterned(4 << 20))).isEqualTo(patterned(4 << 20));

    assertThat(mixed.paths(0)).allMatch(path -> path.fragmentsSent() > 400);
  }

  @ParameterizedTest
  @ValueSource(ints = {1300, 5000, 3 << 20})
  void messagesCrossAPathThatSilentlyDropsLargeFrames(int length) {
    Simulation narrow =
        Simulation.ofRanks(2)
            .network(new Network(Duration.ofNanos(5000), 10_000_000_000L, 1 << 20, 8964))
            .faults("loss 1% reorder 1% duplicate 1%")
            .build();
    narrow.link(0, 1).always(Effect.DROP, frame -> frame.bytes() > 1164);

    assertThat(narrow.transfer(0, 1, patterned(length))).isEqualTo(patterned(length));

    assertThat(narrow.link(0, 1).faultsApplied()).isPositive();
    assertThat(narrow.now()).isLessThan(Duration.ofSeconds(1));
    narrow.heal();
    narrow.runFor(Duration.ofSeconds(6));
    narrow.transfer(0, 1, patterned(1 << 20));
    assertThat(Lists.reverse(narrow.link(0, 1).frames()).subList(0, 10))
        .anyMatch(frame -> frame.bytes() == 8964);
  }

  @Property(tries = 60, seed = "1")
  void nothingIsLostRepeatedOrReorderedWhileRailsComeAndGo(
      @ForAll long seed, @ForAll boolean striped) {
    Simulation flapping =
        Simulation.ofRanks(2)
            .rails(Network.RACK, striped ? Network.RACK : SLOWER)
            .seed(seed)
            .faults(
                "loss 2% duplicate 2%; rail 0: partition every 170ms for 60ms; 1->0 rail 1: partition after 40ms every 130ms for 50ms")
            .build();
    int[] lengths =
        new SplittableRandom(seed).ints(60, 0, 19).map(power -> (1 << power) - 1).toArray();
    List<byte[]> received = Arrays.stream(lengths).mapToObj(byte[]::new).toList();
    List<Request> receives =
        received.stream()
            .map(bytes -> flapping.world(1).irecv(MessageBuffer.of(bytes), 0, 0))
            .toList();

    for (int length : lengths) {
      flapping.world(0).isend(buffer(length), 1, 0);
      flapping.runFor(Duration.ofMillis(7));
    }

    assertThat(receives)
        .map(receive -> (int) receive.await().bytes())
        .isEqualTo(Ints.asList(lengths));
    assertThat(received).allMatch(bytes -> Arrays.equals(bytes, patterned(bytes.length)));
    assertThat(flapping.counters(0).get(Counter.RAILS_LEFT)).isPositive();
    flapping.assertNothingRetained();
  }

  private void streamFor(Duration time) {
    for (Duration end = sim.now().plus(time); sim.now().compareTo(end) < 0; ) {
      assertThat(sim.transfer(0, 1, patterned(20_000))).isEqualTo(patterned(20_000));
      sim.runFor(Duration.ofMillis(1));
    }
  }
}
