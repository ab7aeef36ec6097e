package io.drpml.engine;

import static io.drpml.TestData.buffer;
import static io.drpml.TestData.patterned;
import static io.drpml.faultinject.sim.SeenFrame.fragment;
import static io.drpml.faultinject.sim.SeenFrame.ofType;
import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.Counter;
import io.drpml.Request;
import io.drpml.faultinject.sim.Effect;
import io.drpml.faultinject.sim.Network;
import io.drpml.faultinject.sim.SeenFrame;
import io.drpml.faultinject.sim.Simulation;
import io.drpml.wire.FrameType;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest {
  @ParameterizedTest
  @ValueSource(longs = {20, 1_000, 25_000})
  void aLostTailIsRepairedInAFewOfThePathsOwnRoundTrips(long latencyMicros) {
    Duration latency = Duration.ofNanos(latencyMicros * 1000);
    Simulation sim =
        Simulation.ofRanks(2).network(new Network(latency, 10_000_000_000L, 1 << 20, 1464)).build();
    for (int i = 0; i < 20; i++) {
      sim.transfer(0, 1, patterned(8));
      sim.transfer(1, 0, patterned(8));
    }
    long resentBefore = sim.counters(0).get(Counter.RESENT_AS_PROBE);
    sim.link(0, 1).dropOnce(ofType(FrameType.MATCH));

    Duration start = sim.now();
    sim.transfer(0, 1, patterned(8));

    assertThat(sim.now().minus(start)).isBetween(latency.multipliedBy(3), latency.multipliedBy(6));
    assertThat(sim.counters(0).get(Counter.RESENT_AS_PROBE)).isEqualTo(resentBefore + 1);
  }

  @Test
  void aLostResendIsFoundByTheFragmentsAfterIt() {
    Simulation sim = Simulation.ofRanks(2).build();
    sim.transfer(0, 1, patterned(1 << 20));
    sim.link(0, 1).dropOnce(fragment(5));
    sim.link(0, 1).dropOnce(SeenFrame::resend);

    assertThat(sim.transfer(0, 1, patterned(1 << 20))).isEqualTo(patterned(1 << 20));

    assertThat(sim.link(0, 1).resentFragments()).containsExactly(5, 5);
    assertThat(sim.counters(0).get(Counter.RESENT_AFTER_GAP)).isEqualTo(2);
  }

  @Test
  void aLargeLostTailIsAskedAboutBeforeItIsResent() {
    Simulation sim =
        Simulation.ofRanks(2)
            .network(new Network(Duration.ofNanos(5000), 10_000_000_000L, 1 << 20, 9000))
            .build();
    sim.link(0, 1).dropOnce(ofType(FrameType.MATCH));

    sim.transfer(0, 1, patterned(8000));

    assertThat(sim.link(0, 1).frames())
        .map(SeenFrame::type)
        .containsExactly(FrameType.MATCH, FrameType.PING, FrameType.MATCH);
  }

  @Test
  void probesBackOffInABlackoutAndTrafficResumesWithinTheirCeiling() {
    Simulation sim = Simulation.ofRanks(2).build();
    sim.transfer(0, 1, patterned(8));
    sim.link(0, 1).always(Effect.DROP, frame -> true);
    sim.world(0).send(buffer(8), 1, 0);
    Request receive = sim.world(1).irecv(buffer(8), 0, 0);

    sim.runFor(Duration.ofSeconds(20));
    assertThat(sim.link(0, 1).frames())
        .filteredOn(ofType(FrameType.ACK).negate())
        .hasSizeBetween(190, 410);

    sim.heal();
    assertThat(receive.await(Duration.ofMillis(101)).bytes()).isEqualTo(8);
  }

  @Test
  void aBurstThatSwallowsTwentyProbesCostsOnlyMilliseconds() {
    Simulation sim = Simulation.ofRanks(2).build();
    sim.transfer(0, 1, patterned(8));
    sim.assertNothingRetained();
    IntStream.range(0, 20).forEach(i -> sim.link(0, 1).dropOnce(frame -> true));

    sim.transfer(0, 1, patterned(8));

    assertThat(sim.link(0, 1).faultsApplied()).isEqualTo(20);
    assertThat(sim.now()).isLessThan(Duration.ofMillis(10));
  }

  @Test
  void oneFrameThatIsFarTooLateDoesNotSlowTheRepairsAfterIt() {
    Simulation sim = Simulation.ofRanks(2).build();
    sim.link(0, 1).once(Effect.HOLD, fragment(0));
    sim.transfer(0, 1, patterned(3000));
    sim.runFor(Duration.ofMillis(4));
    sim.link(0, 1).release();
    sim.runFor(Duration.ofMillis(1));
    assertThat(sim.counters(1).get(Counter.DUPLICATES_RECEIVED)).isEqualTo(1);

    sim.link(0, 1).dropOnce(fragment(0));
    Duration start = sim.now();
    sim.transfer(0, 1, patterned(3000));

    assertThat(sim.now().minus(start))
        .isBetween(Duration.ofNanos(200_000), Duration.ofNanos(300_000));
  }

  @Test
  void ourOwnPauseIsNotTakenForLoss() {
    Simulation sim = Simulation.ofRanks(2).build();
    sim.world(0).send(buffer(20_000), 1, 0);
    sim.runFor(Duration.ofNanos(1));

    sim.pause(0);
    sim.runFor(Duration.ofMinutes(5));
    sim.resume(0);

    sim.world(1).recv(buffer(20_000), 0, 0);
    sim.assertNothingRetained();
    assertThat(sim.counters(0).retransmitted()).isZero();
  }

  @Test
  void aRoundTripThatAPauseStretchedSlowsNothingAfterwards() {
    Simulation sim = Simulation.ofRanks(2).build();
    sim.world(0).send(buffer(8), 1, 9);
    sim.runFor(Duration.ofNanos(1));
    sim.pause(0);
    sim.runFor(Duration.ofMillis(900));
    sim.resume(0);
    sim.runFor(Duration.ofMillis(1));
    Duration start = sim.now();

    sim.transfer(0, 1, patterned(1 << 20));

    assertThat(sim.now().minus(start)).isLessThan(Duration.ofMillis(2));
  }

  @Test
  void peersThatHaveGoneIdleCauseNoFurtherWork() {
    Simulation sim = Simulation.ofRanks(20).faults("loss 10%").build();
    IntStream.range(1, 20).forEach(peer -> sim.transfer(0, peer, patterned(200_000)));
    assertThat(sim.isAtRest()).isFalse();

    assertThat(sim.runUntil(sim::isAtRest, Duration.ofSeconds(1))).isTrue();
  }

  @Test
  void aCleanLinkNeedsNoResends() {
    Simulation sim = Simulation.ofRanks(2).build();

    for (int length = 1; length <= 4 << 20; length *= 2) {
      sim.transfer(0, 1, patterned(length));
      sim.transfer(1, 0, patterned(length));
    }

    assertThat(sim.counters(0).retransmitted() + sim.counters(1).retransmitted()).isZero();
  }
}
