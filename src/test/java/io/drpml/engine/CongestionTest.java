package io.drpml.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.Counter;
import io.drpml.Counters;
import io.drpml.MessageBuffer;
import io.drpml.faultinject.sim.Network;
import io.drpml.faultinject.sim.Simulation;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Goodput in virtual time, which is a property of the protocol and not of the machine. */
class CongestionTest {
  private static final long GIGABIT = 1_000_000_000;
  private static final int MESSAGE_BYTES = 1 << 20;
  private static final Network SHALLOW = network(20, 10 * GIGABIT, 128 << 10);

  /** Shares are of the link's rate, and of the fragments sent, after the flows have settled. */
  record Outcome(double linkShare, double resentShare, double leastSenderShare) {}

  @ParameterizedTest
  @CsvSource({"10, 10", "1000, 10", "1000, 1", "50000, 1"})
  void aFlowFillsItsPath(long roundTripMicros, long gigabits) {
    Network network = network(roundTripMicros, gigabits * GIGABIT, 2 << 20);
    Duration settle = Duration.ofMillis(10).plus(network.latency().multipliedBy(60));

    Outcome outcome =
        stream(
            Simulation.ofRanks(2).network(network).build(),
            1,
            network,
            settle,
            settle.dividedBy(2));

    assertThat(outcome.linkShare()).isGreaterThan(0.9);
    assertThat(outcome.resentShare()).isLessThan(0.01);
  }

  @Test
  void thirtyTwoSendersThatStartTogetherKeepAShallowQueuesLinkBusy() {
    Simulation sim = Simulation.ofRanks(33).network(SHALLOW).build();

    Outcome outcome = stream(sim, 32, SHALLOW, Duration.ofMillis(20), Duration.ofMillis(100));

    assertThat(sim.queueDrops()).isPositive();
    assertThat(outcome.linkShare()).isGreaterThan(0.8);
  }

  @Test
  void thirtyTwoSendersThatHaveSeenThePathIdleAlsoShareItWithLittleLoss() {
    Simulation sim = Simulation.ofRanks(33).network(SHALLOW).build();
    IntStream.rangeClosed(1, 32).forEach(rank -> sim.transfer(rank, 0, new byte[1]));
    sim.assertNothingRetained();

    Outcome outcome = stream(sim, 32, SHALLOW, Duration.ofMillis(20), Duration.ofMillis(100));

    assertThat(outcome.linkShare()).isGreaterThan(0.8);
    assertThat(outcome.resentShare()).isLessThan(0.15);
    assertThat(outcome.leastSenderShare()).isGreaterThan(0.25 / 32);
  }

  @Test
  void aFullQueueShrinksTheWindow() {
    Network network = network(100, GIGABIT / 10, 32 << 10);

    Outcome outcome =
        stream(
            Simulation.ofRanks(2).network(network).build(),
            1,
            network,
            Duration.ofMillis(200),
            Duration.ofSeconds(1));

    assertThat(outcome.linkShare()).isGreaterThan(0.85);
    assertThat(outcome.resentShare()).isLessThan(0.03);
  }

  @ParameterizedTest
  @ValueSource(longs = {10, 1000})
  void randomLossDoesNotShrinkTheWindow(long roundTripMicros) {
    Network network = network(roundTripMicros, 10 * GIGABIT, 2 << 20);

    Outcome outcome =
        stream(
            Simulation.ofRanks(2).network(network).faults("loss 10%").build(),
            1,
            network,
            Duration.ofMillis(50),
            Duration.ofMillis(30));

    assertThat(outcome.linkShare()).isGreaterThan(0.8);
    assertThat(outcome.resentShare()).isBetween(0.09, 0.12);
  }

  @Test
  void reorderingCausesFewNeedlessResendsOnceSettled() {
    Outcome outcome =
        stream(
            Simulation.ofRanks(2).faults("reorder 30%").build(),
            1,
            Network.RACK,
            Duration.ofMillis(10),
            Duration.ofMillis(30));

    assertThat(outcome.resentShare()).isLessThan(0.02);
    assertThat(outcome.linkShare()).isGreaterThan(0.8);
  }

  private static Network network(long roundTripMicros, long bitsPerSecond, int queueBytes) {
    return new Network(Duration.ofNanos(roundTripMicros * 500), bitsPerSecond, queueBytes, 1464);
  }

  /** Ranks 1 and up each keep rank 0 supplied with large messages. */
  private static Outcome stream(
      Simulation sim, int senders, Network network, Duration settle, Duration measure) {
    MessageBuffer buffer = MessageBuffer.of(ByteBuffer.allocateDirect(MESSAGE_BYTES));
    long messages =
        network.bitsPerSecond() / 8_000 * settle.plus(measure).toMillis() / MESSAGE_BYTES + 1;

    for (int rank = 1; rank <= senders; rank++) {
      for (int i = 0; i < messages; i++) {
        sim.world(0).irecv(buffer, rank, 0);
        sim.world(rank).isend(buffer, 0, 0);
      }
    }
    sim.runFor(settle);
    List<Counters> before = IntStream.rangeClosed(1, senders).mapToObj(sim::counters).toList();
    sim.runFor(measure);

    Function<ToLongFunction<Counters>, LongStream> growth =
        count ->
            IntStream.rangeClosed(1, senders)
                .mapToLong(
                    rank ->
                        count.applyAsLong(sim.counters(rank))
                            - count.applyAsLong(before.get(rank - 1)));
    ToLongFunction<Counters> delivered = counters -> counters.get(Counter.BYTES_DELIVERED);
    double capacity = network.bitsPerSecond() / 8e9 * (double) measure.toNanos();
    return new Outcome(
        (double) growth.apply(delivered).sum() / capacity,
        (double) growth.apply(Counters::retransmitted).sum()
            / (double) growth.apply(counters -> counters.get(Counter.FRAGMENTS_SENT)).sum(),
        (double) growth.apply(delivered).min().orElseThrow() / capacity);
  }
}
