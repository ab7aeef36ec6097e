package io.drpml.faultinject;

import static io.drpml.TestData.patterned;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.math.Stats;
import com.google.common.primitives.Bytes;
import io.drpml.Counter;
import io.drpml.TestData;
import io.drpml.faultinject.sim.Simulation;
import io.drpml.faultinject.sim.VirtualTransports;
import io.drpml.transport.ForwardingTransport;
import io.drpml.transport.Priority;
import io.drpml.transport.Transport;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds what comes out of the injector, judged by the frames alone, to what the plan asks for. */
class FaultRatesTest {
  private static final int FRAMES = 100_000;
  private static final int HEADER = 56;
  private static final byte[] FRAME = patterned(256);

  /** Far enough apart for each frame to leave before the next is sent. */
  private static final long SPACING_NANOS = 1_000_000_000;

  @SuppressWarnings("ArrayRecordComponent")
  private record Output(int number, long heldNanos, byte[] bytes) {}

  @ParameterizedTest
  @CsvSource({"loss 0.1%, 0.001", "loss 5%, 0.05", "loss random 50%, 0.5", "loss gemodel 5%, 0.05"})
  void independentLossHasItsRate(String plan, double rate) {
    assertThat((double) FRAMES - outputs(plan, FRAMES).size())
        .isCloseTo(FRAMES * rate, within(4 * Math.sqrt(FRAMES * rate * (1 - rate))));
  }

  @ParameterizedTest
  @CsvSource({"1% 25%, 0.03846, 4", "5% 10%, 0.33333, 10", "2% 20% 50% 1%, 0.05455, 1.5"})
  void burstyLossHasItsRateAndItsBursts(String parameters, double rate, double burstFrames) {
    List<Output> outputs = outputs("loss gemodel " + parameters, FRAMES);
    Stats bursts =
        Stats.of(
            IntStream.range(1, outputs.size())
                .map(i -> outputs.get(i).number() - outputs.get(i - 1).number() - 1)
                .filter(gap -> gap > 0));

    assertThat(bursts.sum() / FRAMES).isCloseTo(rate, within(rate / 8));
    assertThat(bursts.mean()).isCloseTo(burstFrames, within(burstFrames / 10));
  }

  /** The figures are in jitters, for each distribution cut off at four as netem's tables are. */
  @ParameterizedTest
  @CsvSource({
    "uniform, 0, 0.577, 0",
    "normal, 0, 1, 0",
    "pareto, -0.033, 0.81, -0.32",
    "paretonormal, -0.014, 0.70, -0.16"
  })
  void jitterHasItsDistribution(String name, double mean, double deviation, double median) {
    double[] jitters =
        outputs("delay 10ms 1ms distribution " + name, FRAMES).stream()
            .mapToDouble(output -> output.heldNanos() / 1e6 - 10)
            .sorted()
            .toArray();

    assertThat(Stats.of(jitters).mean()).isCloseTo(mean, within(0.015));
    assertThat(Stats.of(jitters).populationStandardDeviation()).isCloseTo(deviation, within(0.03));
    assertThat(jitters[FRAMES / 2]).isCloseTo(median, within(0.03));
  }

  @ParameterizedTest
  @CsvSource({"bit, 1, 1", "burst, 1, 9", "swap, 2, 8", "zero, 1, 64"})
  void damageHasItsShapeAndStaysWhereItIsAimed(String shape, int fewestBytes, int mostBytes) {
    for (String aim : List.of("header", "payload")) {
      List<int[]> changes =
          outputs("corrupt 10% " + shape + " " + aim, 20_000).stream()
              .map(
                  output ->
                      IntStream.range(0, FRAME.length)
                          .filter(i -> output.bytes()[i] != FRAME[i])
                          .toArray())
              .filter(changed -> changed.length > 0)
              .toList();

      assertThat(changes.size()).isCloseTo(2000, within(170));
      assertThat(changes)
          .allMatch(changed -> changed.length >= fewestBytes && changed.length <= mostBytes)
          .allMatch(
              changed ->
                  Arrays.stream(changed).allMatch(at -> (at < HEADER) == aim.equals("header")));
    }
  }

  @Test
  void truncationCutsOffTheEnd() {
    assertThat(outputs("corrupt 100% payload truncate", 500))
        .hasSize(500)
        .map(Output::bytes)
        .allMatch(bytes -> bytes.length >= HEADER && Arrays.mismatch(bytes, FRAME) == bytes.length);
  }

  @Test
  void aRateLimitSetsTheGoodputAndAFullQueueDrops() {
    Simulation sim = Simulation.ofRanks(2).faults("0->1: rate 80 Mbit limit 16KiB").build();

    sim.transfer(0, 1, patterned(5_000_000));

    assertThat(sim.now().toMillis()).isBetween(520L, 600L);
    assertThat(sim.counters(0).retransmitted()).isPositive();
  }

  @Test
  void aFaultOfOnesOwnIsSelectedSeededAndCounted() {
    Simulation sim = Simulation.ofRanks(2).build();
    sim.setFaults(
        FaultPlan.NONE.with(
            "0->1 frag",
            0.1,
            (frame, random) -> {
              ByteBuffer bytes = frame.bytes();
              int at = random.nextInt(frame.headerBytes(), bytes.limit());
              bytes.put(at, (byte) ~bytes.get(at));
              return true;
            }));

    assertThat(sim.transfer(0, 1, patterned(1 << 20))).isEqualTo(patterned(1 << 20));
    assertThat(sim.injected(FaultKind.CUSTOM).applied())
        .isPositive()
        .isEqualTo(sim.counters(1).get(Counter.PAYLOAD_CHECKSUM_FAILURES));
  }

  private static List<Output> outputs(String plan, int frames) {
    List<Output> outputs = new ArrayList<>();
    Transport end =
        new ForwardingTransport(new VirtualTransports().next()) {
          @Override
          public boolean trySend(
              long nowNanos, int peer, Priority priority, ByteBuffer header, ByteBuffer payload) {
            return outputs.add(
                new Output(
                    (int) (nowNanos / SPACING_NANOS),
                    nowNanos % SPACING_NANOS,
                    Bytes.concat(TestData.bytesOf(header), TestData.bytesOf(payload))));
          }
        };
    Transport faulty = new FaultyTransport(end, FaultPlan.parse(plan), 1, 0);
    for (int number = 0; number < frames; number++) {
      faulty.trySend(
          number * SPACING_NANOS,
          1,
          Priority.LOW,
          ByteBuffer.wrap(FRAME, 0, HEADER),
          ByteBuffer.wrap(FRAME, HEADER, FRAME.length - HEADER));
      if (faulty.nextDeadline() != Transport.NEVER) {
        faulty.flush(faulty.nextDeadline());
      }
    }
    return outputs;
  }
}
