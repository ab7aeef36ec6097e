package io.drpml.faultinject;

import static io.drpml.TestData.bytesOf;
import static io.drpml.TestData.patterned;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.drpml.Counter;
import io.drpml.faultinject.sim.SeenFrame;
import io.drpml.faultinject.sim.SimLink;
import io.drpml.faultinject.sim.Simulation;
import io.drpml.faultinject.sim.VirtualTransports;
import io.drpml.transport.Priority;
import io.drpml.transport.Transport;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultyTransportTest {
  private static final int FRAMES = 200;
  private static final long SPACING_NANOS = 2_000;

  /** Frames are told apart by their length. */
  record Arrival(long nanos, ByteBuffer frame) {
    int number() {
      return frame.remaining() - 100;
    }

    long flippedBits() {
      BitSet bits = BitSet.valueOf(frame);
      bits.xor(BitSet.valueOf(patterned(frame.remaining())));
      return bits.cardinality();
    }
  }

  @Test
  void totalLossLetsNothingThrough() {
    assertThat(arrivals("loss 100%", 1)).isEmpty();
  }

  @Test
  void totalCorruptionFlipsOneBitOfEveryFrame() {
    assertThat(arrivals("corrupt 100%", 1))
        .hasSize(FRAMES)
        .allMatch(arrival -> arrival.flippedBits() == 1);
  }

  @Test
  void totalDuplicationDeliversEveryFrameTwice() {
    assertThat(arrivals("duplicate 100%", 1))
        .allMatch(arrival -> arrival.flippedBits() == 0)
        .map(Arrival::number)
        .isEqualTo(IntStream.range(0, 2 * FRAMES).mapToObj(i -> i / 2).toList());
  }

  @Test
  void totalReorderingShufflesAndLosesNothing() {
    List<Integer> numbers = arrivals("reorder 100%", 1).stream().map(Arrival::number).toList();

    assertThat(numbers)
        .containsExactlyInAnyOrderElementsOf(IntStream.range(0, FRAMES).boxed().toList());
    assertThat(IntStream.range(1, FRAMES).filter(i -> numbers.get(i) < numbers.get(i - 1)).count())
        .isGreaterThan(FRAMES / 4);
  }

  @Test
  void aDelayHoldsEveryFrameForItsTimeGiveOrTakeTheJitter() {
    List<Long> micros =
        arrivals("delay 200us 50us", 1).stream()
            .map(arrival -> (arrival.nanos() - arrival.number() * SPACING_NANOS) / 1000)
            .toList();

    assertThat(micros).hasSize(FRAMES);
    assertThat(Collections.min(micros)).isBetween(150L, 170L);
    assertThat(Collections.max(micros)).isBetween(245L, 265L);
  }

  @ParameterizedTest
  @CsvSource({
    "'', loss 0% corrupt 0% reorder 0% duplicate 0%",
    "loss 20% reorder 20%, loss 0%; loss 20% corrupt 0% reorder 20%; duplicate 0%",
    "loss 20%, 1->0: loss 90%; loss 20%"
  })
  void aRuleThatCannotFireLeavesTheRunAsItWas(String plan, String withIdleRules) {
    assertThat(arrivals(withIdleRules, 1)).isEqualTo(arrivals(plan, 1)).isNotEmpty();
  }

  @Test
  void theSeedDecidesWhichFramesAreHit() {
    assertThat(arrivals("loss 20%", 1))
        .isEqualTo(arrivals("loss 20%", 1))
        .isNotEqualTo(arrivals("loss 20%", 2));
  }

  @Test
  void aRuleWithProbabilityZeroGivesTheEngineTheSameRun() {
    Function<String, List<SeenFrame>> run =
        plan -> {
          Simulation sim = Simulation.ofRanks(2).faults(plan).build();
          SimLink link = sim.link(0, 1);
          sim.transfer(0, 1, patterned(500_000));
          return link.frames();
        };

    assertThat(run.apply("corrupt 0%; loss 10%"))
        .isEqualTo(run.apply("loss 10%"))
        .isNotEqualTo(run.apply("loss 0%"));
  }

  @Test
  void selectorsConfineARuleToItsLinkAndFrameType() {
    Simulation sim = Simulation.ofRanks(3).faults("1->0 ack: loss 100%").build();

    sim.transfer(0, 1, patterned(10));
    sim.transfer(1, 0, patterned(20));
    sim.transfer(2, 1, patterned(30));
    sim.runFor(Duration.ofMillis(10));

    assertThat(
            IntStream.range(0, 3)
                .mapToLong(rank -> sim.counters(rank).get(Counter.BYTES_DELIVERED)))
        .containsExactly(0L, 20L, 30L);
  }

  @Test
  void realisedRatesAreTheRequestedOnes() {
    Simulation sim =
        Simulation.ofRanks(2).faults("loss 5% corrupt 1% reorder 10% duplicate 2%").build();

    sim.transfer(0, 1, patterned(32 << 20));

    Map.of(
            FaultKind.LOSS,
            0.05,
            FaultKind.CORRUPT,
            0.01,
            FaultKind.REORDER,
            0.1,
            FaultKind.DUPLICATE,
            0.02)
        .forEach(
            (kind, rate) -> {
              FaultCount count = sim.injected(kind);
              assertThat(count.requestedRate()).isCloseTo(rate, within(1e-9));
              assertThat((double) count.applied())
                  .isCloseTo(count.expected(), within(4 * Math.sqrt(count.expected())));
            });
  }

  @Test
  void aRuleCountsItsChancesOnlyOnItsLinkAndInItsTime() {
    VirtualTransports network = new VirtualTransports();
    FaultPlan plan = FaultPlan.parse("0->1: loss 100% after 1ms");
    FaultyTransport sender = new FaultyTransport(network.next(), plan, 1, 0);
    network.next();
    network.next();

    for (int peer : new int[] {2, 1, 2, 1}) {
      sender.trySend(
          network.now(),
          peer,
          Priority.LOW,
          ByteBuffer.wrap(patterned(56)),
          ByteBuffer.allocate(0));
      network.advance(400_000);
    }

    assertThat(sender.count(FaultKind.LOSS)).isEqualTo(new FaultCount(1, 1, 1));
  }

  /** Also checks that the sender's bytes are untouched. */
  private static List<Arrival> arrivals(String plan, long seed) {
    VirtualTransports network = new VirtualTransports();
    Transport sender = new FaultyTransport(network.next(), FaultPlan.parse(plan), seed, 0);
    Transport receiver = network.next();
    List<Arrival> arrivals = new ArrayList<>();
    for (int tick = 0; tick < 2 * FRAMES; tick++) {
      if (tick < FRAMES) {
        byte[] frame = patterned(100 + tick);
        assertThat(
                sender.trySend(
                    network.now(),
                    1,
                    Priority.LOW,
                    ByteBuffer.wrap(frame, 0, 56),
                    ByteBuffer.wrap(frame, 56, frame.length - 56)))
            .isTrue();
        assertThat(frame).isEqualTo(patterned(frame.length));
      }
      sender.flush(network.now());
      network.advance(SPACING_NANOS);
      receiver.poll(
          network.now(),
          (nanos, memory, offset, length) ->
              arrivals.add(
                  new Arrival(nanos, ByteBuffer.wrap(bytesOf(memory.view(offset, length))))));
    }
    return arrivals;
  }
}
