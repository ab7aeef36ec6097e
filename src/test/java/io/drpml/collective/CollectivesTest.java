package io.drpml.collective;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.Communicator;
import io.drpml.Counter;
import io.drpml.MessageBuffer;
import io.drpml.Operator;
import io.drpml.Primitive;
import io.drpml.Reduction;
import io.drpml.faultinject.program.SimulatedJob;
import io.drpml.faultinject.sim.Simulation;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CollectivesTest {
  private static final String FAULTS = "loss 10% corrupt 5% reorder 20% duplicate 5%";
  private static final Reduction SUM = Operator.SUM.on(Primitive.DOUBLE);

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 6, 7, 11})
  void everyCollectiveIsRightForEveryRootShortOrLong(int size) {
    SimulatedJob job = new SimulatedJob(Simulation.ofRanks(size).faults(FAULTS).seed(size));

    job.run(
            world -> {
              for (Trial trial : Trial.values()) {
                IntStream.range(0, size).forEach(root -> trial.run(world, root % 4, root, root));
                trial.run(world, 4099, size / 2, size);
              }
            })
        .assertSucceeded();

    assertThat(job.simulation().counters(0).retransmitted() > 0).isEqualTo(size > 1);
  }

  @Test
  void aReductionOfSeveralSegmentsIsRight() {
    List<Trial> reductions =
        List.of(Trial.REDUCE, Trial.ALL_REDUCE, Trial.REDUCE_SCATTER, Trial.EXCLUSIVE_SCAN);

    new SimulatedJob(Simulation.ofRanks(3))
        .run(world -> reductions.forEach(trial -> trial.run(world, 270_001, 1, 0)))
        .assertSucceeded();
  }

  @Test
  void aSumHasTheSameBitsWhateverTheTimingTheRootAndTheLength() {
    Set<Double> sums = ConcurrentHashMap.newKeySet();
    double[] terms = {1e16, 3, -1e16, 0.1, 7e15, 1.3, -7e15};
    for (int seed = 0; seed < terms.length; seed++) {
      int root = seed;
      new SimulatedJob(Simulation.ofRanks(terms.length).faults(FAULTS).seed(seed))
          .run(
              world -> {
                for (int count : new int[] {1, 5000}) {
                  double[] own = new double[count];
                  Arrays.fill(own, terms[world.rank()]);
                  double[] sum = new double[count];
                  world.allReduce(MessageBuffer.of(own), MessageBuffer.of(sum), SUM);
                  Arrays.stream(sum).forEach(sums::add);
                  world.reduce(MessageBuffer.of(own), MessageBuffer.of(sum), SUM, root);
                  sums.add(sum[0]);
                }
              })
          .assertSucceeded();
    }

    assertThat(sums).containsExactly(((1e16 + 3) + (-1e16 + 0.1)) + ((7e15 + 1.3) - 7e15));
  }

  @Test
  void aLargeAllReduceSendsEachByteLessThanTwice() {
    SimulatedJob job = new SimulatedJob(Simulation.ofRanks(16).fragmentBytes(1024));

    job.run(
            world -> {
              MessageBuffer data = MessageBuffer.of(new double[32 * 1024]);
              world.allReduce(data, data, SUM);
            })
        .assertSucceeded();

    // 2 * 15/16 of 256 fragments, and a few for the handshakes. Doubling would take 4 * 256.
    assertThat(job.simulation().counters(5).get(Counter.FRAGMENTS_SENT)).isBetween(480L, 550L);
  }

  @Test
  void aReductionThatThrowsFailsAllRanksAndLeavesThemInStep() {
    new SimulatedJob(Simulation.ofRanks(6))
        .run(
            world -> {
              boolean thrower = world.rank() == 2;
              Reduction broken =
                  new Reduction() {
                    @Override
                    public int elementBytes() {
                      return 1;
                    }

                    @Override
                    public void combine(ByteBuffer left, ByteBuffer right) {
                      checkState(!thrower, "overflow");
                    }
                  };
              MessageBuffer data = MessageBuffer.of(new byte[100_000]);

              assertThatThrownBy(() -> world.allReduce(data, data, broken))
                  .hasMessageContaining(thrower ? "overflow" : "reports an error");
              Trial.ALL_REDUCE.run(world, 3, 0, 0);
            })
        .assertSucceeded();
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 5})
  void aBroadcastOfAnotherLengthIsAnError(int bytes) {
    new SimulatedJob(Simulation.ofRanks(2))
        .run(
            world -> {
              if (world.rank() == 0) {
                world.broadcast(MessageBuffer.of(new byte[bytes]), 0);
              } else {
                assertThatThrownBy(() -> world.broadcast(MessageBuffer.of(new byte[4]), 0))
                    .hasMessageContaining("rank 0 sent " + bytes + " bytes where 4 were due");
              }
            })
        .assertSucceeded();
  }

  @Test
  void aReductionOfTwiceTheLengthIsNotTakenForItsHalf() {
    new SimulatedJob(Simulation.ofRanks(2))
        .run(
            world -> {
              MessageBuffer data = MessageBuffer.of(new double[2048 << world.rank()]);

              assertThatThrownBy(() -> world.allReduce(data, data, SUM))
                  .hasMessageContaining("gave another length");
            })
        .assertSucceeded();
  }

  @Test
  void theDataOfAnotherCollectiveIsRefused() {
    new SimulatedJob(Simulation.ofRanks(2))
        .run(
            world -> {
              MessageBuffer data = MessageBuffer.of(new double[1]);
              if (world.rank() == 0) {
                world.broadcast(data, 0);
              } else {
                assertThatThrownBy(() -> world.reduce(data, data, SUM, 1))
                    .hasMessageContaining("rank 0 is in another collective");
              }
            })
        .assertSucceeded();
  }

  @Test
  void badArgumentsAreNamedBeforeAnythingIsSent() {
    Simulation sim = Simulation.ofRanks(2).build();
    Communicator world = sim.world(0);
    MessageBuffer eight = MessageBuffer.of(new long[1]);
    MessageBuffer four = eight.slice(0, 4);

    assertThatThrownBy(() -> world.broadcast(eight, 2)).hasMessageContaining("root 2");
    assertThatThrownBy(() -> world.allReduce(four, four, SUM)).hasMessageContaining("whole number");
    assertThatThrownBy(() -> world.scan(eight, four, SUM))
        .hasMessageContaining("the place for it has 4");
    assertThatThrownBy(() -> world.allGather(four, List.of(four)))
        .hasMessageContaining("parts has 1");
    assertThatThrownBy(() -> world.gather(four, List.of(four, eight), 0))
        .hasMessageContaining("differ");
    assertThatThrownBy(() -> world.subgroup(new int[] {1}, 0))
        .hasMessageContaining("lacks the caller");
    assertThatThrownBy(() -> Operator.BITWISE_OR.on(Primitive.FLOAT))
        .hasMessageContaining("not defined");
    assertThat(sim.counters(0).get(Counter.MESSAGES_SENT)).isZero();
  }
}
