package io.drpml.mechanism;

import static io.drpml.TestData.buffer;
import static io.drpml.TestData.patterned;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.Communicator;
import io.drpml.MessageBuffer;
import io.drpml.PeerFailedException;
import io.drpml.Request;
import io.drpml.Setting;
import io.drpml.TruncatedMessageException;
import io.drpml.engine.Completion;
import io.drpml.faultinject.FaultKind;
import io.drpml.faultinject.sim.Network;
import io.drpml.faultinject.sim.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Damage that passes the gate may give wrong data or a named error, and nothing else. */
class UnnoticedDamageTest {
  private static final int SEEDS = Integer.getInteger("drpml.seeds", 40);
  private static final int[] SIZES = {0, 8, 3000, 40_000, 100_000};
  private static final List<String> SHAPES = List.of("bit", "burst", "swap", "zero", "truncate");

  @ParameterizedTest
  @CsvSource({"none, selective", "none, timer", "none, go-back-n", "additive, selective"})
  void everyWaitEndsWithNothingWorseThanANamedError(String checksum, String recovery) {
    int failedRuns = 0;
    long unnoticed = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      String faults =
          "loss 3%% duplicate 2%% corrupt %s%% %s %s"
              .formatted(
                  seed % 3 == 0 ? 20 : 2,
                  seed % 4 == 0 ? "" : "header",
                  SHAPES.get(seed % SHAPES.size()));
      Simulation sim =
          Simulation.ofRanks(3)
              .seed(seed)
              .faults(faults)
              .set(Setting.CHECKSUM, checksum)
              .set(Setting.RECOVERY, recovery)
              .set(Setting.RECOVERY_TIMER, "1ms")
              .set(Setting.PEER_TIMEOUT, "200ms")
              .rails(Collections.nCopies(1 + seed % 7 / 5, Network.RACK).toArray(Network[]::new))
              .build();

      List<Request> requests = startRing(sim);

      assertThat(
              sim.runUntil(
                  () -> requests.stream().allMatch(request -> ((Completion) request).isDone()),
                  Duration.ofSeconds(5)))
          .as("seed %s", seed)
          .isTrue();
      boolean failed = false;
      for (Request request : requests) {
        failed |= failsByName(request::await);
      }
      IntStream.range(0, 3).forEach(sim::beginClose);
      assertThat(
              sim.runUntil(
                  () -> IntStream.range(0, 3).allMatch(rank -> sim.engine(rank).closed().isDone()),
                  Duration.ofSeconds(5)))
          .as("close, seed %s", seed)
          .isTrue();
      failedRuns += failed ? 1 : 0;
      unnoticed +=
          sim.injected(FaultKind.CORRUPT).applied()
              - IntStream.range(0, 3)
                  .mapToLong(rank -> sim.counters(rank).checksumFailures())
                  .sum();
    }
    assertThat(unnoticed).isPositive();
    assertThat(failedRuns).isPositive();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aMessageThatDamageHasTakenAwayIsAnErrorThatNamesTheChecksum(boolean fromAny) {
    Simulation sim = Simulation.ofRanks(2).set(Setting.CHECKSUM, "none").build();
    Request receive =
        sim.world(1).irecv(MessageBuffer.empty(), fromAny ? Communicator.ANY_SOURCE : 0, 7);
    // To the receiver, this is a message with tag 7 and a flipped bit.
    sim.world(0).send(MessageBuffer.empty(), 1, 6);

    assertThatThrownBy(receive::await).isInstanceOf(PeerFailedException.class);
    assertThat(sim.failures(1).toString())
        .contains("for 30s, and no data has moved", "checksum=none");
  }

  @Test
  void aLongWaitIsNoErrorWhileTheRankExchangesDataWithOthers() {
    Simulation sim = Simulation.ofRanks(3).set(Setting.CHECKSUM, "none").build();
    Request receive = sim.world(1).irecv(MessageBuffer.empty(), 0, 7);

    for (int i = 0; i < 5; i++) {
      sim.runFor(Duration.ofSeconds(20));
      sim.transfer(2, 1, patterned(1));
    }
    sim.world(0).send(MessageBuffer.empty(), 1, 7);

    assertThat(receive.await().tag()).isEqualTo(7);
  }

  private static List<Request> startRing(Simulation sim) {
    List<Request> requests = new ArrayList<>();
    for (int rank = 0; rank < sim.size(); rank++) {
      int next = (rank + 1) % sim.size();
      for (int tag = 0; tag < SIZES.length; tag++) {
        requests.add(sim.world(next).irecv(buffer(SIZES[tag]), rank, tag));
        requests.add(sim.world(rank).isend(buffer(SIZES[tag]), next, tag));
      }
    }
    return requests;
  }

  private static boolean failsByName(Runnable wait) {
    try {
      wait.run();
      return false;
    } catch (PeerFailedException | TruncatedMessageException e) {
      return true;
    }
  }
}
