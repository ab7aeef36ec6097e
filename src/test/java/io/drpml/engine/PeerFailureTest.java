package io.drpml.engine;

import static io.drpml.Communicator.ANY_SOURCE;
import static io.drpml.TestData.buffer;
import static io.drpml.TestData.patterned;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.Counter;
import io.drpml.PeerFailedException;
import io.drpml.RankFailure;
import io.drpml.Request;
import io.drpml.Setting;
import io.drpml.WaitTimeoutException;
import io.drpml.faultinject.sim.Effect;
import io.drpml.faultinject.sim.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeerFailureTest {
  private static final int LARGE = 8 << 20;
  private static final Duration A_MOMENT = Duration.ofNanos(200_000);

  private final Simulation sim = Simulation.ofRanks(3).build();

  @Test
  void sendsToAKilledReceiverFailWithinASecondWhileMoreArePostedAndOtherPairsGoOn() {
    sim.world(1).irecv(buffer(LARGE), 0, 0);
    List<Request> sends = new ArrayList<>(List.of(sim.world(0).isend(buffer(LARGE), 1, 0)));
    sim.runFor(A_MOMENT);
    sim.crash(1);

    while (!sends.get(0).test()) {
      sends.add(sim.world(0).issend(buffer(10), 1, 0));
      assertThat(sim.transfer(0, 2, patterned(1000))).isEqualTo(patterned(1000));
      sim.runFor(Duration.ofMillis(20));
    }

    assertThat(sim.now()).isLessThan(Duration.ofSeconds(1));
    assertThat(sends)
        .hasSizeGreaterThan(10)
        .allSatisfy(
            send ->
                assertThatThrownBy(send::await)
                    .isInstanceOf(PeerFailedException.class)
                    .hasMessageContaining("rank 1 has gone"));
    assertThat(sim.failures(0))
        .allMatch(failure -> failure.sign() == RankFailure.Sign.GONE)
        .map(RankFailure::rank)
        .containsExactly(1);
  }

  @Test
  void whenASenderDiesANamedReceiveFailsAWildcardOneWaitsAndWhatWasDeliveredStaysReadable() {
    sim.world(1).send(buffer(7), 0, 7);
    sim.world(1).flush();
    Request named = sim.world(0).irecv(buffer(1), 1, 1);
    Request wildcard = sim.world(0).irecv(buffer(9), ANY_SOURCE, 2);

    sim.crash(1);

    assertThatThrownBy(() -> named.await(Duration.ofSeconds(1)))
        .isInstanceOf(PeerFailedException.class);
    assertThatThrownBy(() -> wildcard.await(Duration.ofMinutes(1)))
        .isInstanceOf(WaitTimeoutException.class);
    sim.world(2).send(buffer(9), 0, 2);
    assertThat(wildcard.await().source()).isEqualTo(2);
    assertThat(sim.world(0).recv(buffer(7), 1, 7).bytes()).isEqualTo(7);
    sim.crash(2);
    assertThatThrownBy(() -> sim.world(0).recv(buffer(1), ANY_SOURCE, 0))
        .hasMessageContaining("all others have closed or failed");
  }

  @Test
  void aListenerIsToldOnceOfAnIdleRanksDeathAndNotOfAClose() {
    List<RankFailure> told = new ArrayList<>();
    sim.onFailure(0, told::add);
    sim.runFor(Duration.ofSeconds(5));
    sim.close(2);
    sim.crash(2);

    sim.crash(1);
    sim.runFor(Duration.ofSeconds(1));
    assertThat(told).map(RankFailure::rank).containsExactly(1);

    sim.onFailure(0, told::add);
    sim.runFor(Duration.ofMinutes(1));
    assertThat(told).map(RankFailure::rank).containsExactly(1, 1);
  }

  @Test
  void aWatchFindsARankThatDiedBeforeAnyContact() {
    sim.crash(1);
    assertThat(sim.failures(0)).isEmpty();

    sim.runFor(Duration.ofMillis(550));

    assertThat(sim.failures(0)).map(RankFailure::rank).containsExactly(1);
  }

  @Test
  void aRankThatIsStoppedForTwelveSecondsDeclaresNoOneDeadAndIsNotDeclaredDead() {
    IntStream.range(0, 3).forEach(sim::failures);
    Request toIt = sim.world(0).isend(buffer(LARGE), 1, 0);
    Request fromIt = sim.world(1).issend(buffer(10), 2, 0);
    sim.world(1).irecv(buffer(LARGE), 0, 0);
    sim.runFor(A_MOMENT);

    sim.pause(1);
    sim.runFor(Duration.ofSeconds(12));
    assertThat(toIt.test()).isFalse();
    sim.resume(1);

    toIt.await(Duration.ofMillis(200));
    sim.world(2).recv(buffer(10), 1, 0);
    fromIt.await();
    sim.runFor(Duration.ofMinutes(1));
    assertThat(IntStream.range(0, 3).mapToObj(sim::failures)).allMatch(List::isEmpty);
  }

  @Test
  void aCloseThatFindsItsPeerDeadReturnsWithinASecondAndReportsWhatWasUnacknowledged() {
    sim.transfer(0, 1, patterned(1));
    sim.assertNothingRetained();
    sim.crash(1);
    sim.world(0).send(buffer(1), 1, 0);

    assertThatThrownBy(() -> sim.close(0)).hasMessageContaining("1 message is unacknowledged");

    assertThat(sim.now()).isLessThan(Duration.ofSeconds(1));
  }

  @ParameterizedTest
  @CsvSource({"10, 0", "300, 1", "20000, 0", "20000, 2"})
  void trafficResumesWithinAFifthOfASecondOfEachRestoration(int cutMillis, int sparedDirection) {
    sim.world(1).irecv(buffer(40 << 20), 0, 0);
    Request send = sim.world(0).isend(buffer(40 << 20), 1, 0);
    for (int cuts = 0; cuts < 3; cuts++) {
      long before = sim.counters(0).get(Counter.BYTES_DELIVERED);
      assertThat(
              sim.runUntil(
                  () -> sim.counters(0).get(Counter.BYTES_DELIVERED) > before + (2 << 20),
                  Duration.ofMillis(200)))
          .isTrue();
      sim.link(0, 1).always(Effect.DROP, frame -> sparedDirection != 1);
      sim.link(1, 0).always(Effect.DROP, frame -> sparedDirection != 2);
      sim.runFor(Duration.ofMillis(cutMillis));
      assertThat(send.test()).isFalse();
      sim.heal();
    }

    assertThat(send.await(Duration.ofMillis(200)).bytes()).isEqualTo(40 << 20);
  }

  @Test
  void aPeerThatAnswersPingsAndGetsNoDataIsANamedErrorAtTheDeadline() {
    Simulation brief =
        Simulation.ofRanks(2).set(Setting.PEER_TIMEOUT, "1s").faults("match: loss 100%").build();

    assertThatThrownBy(() -> brief.world(0).ssend(buffer(8), 1, 0))
        .hasMessageContaining("nothing that it sends there has been acknowledged for 1s");
  }

  @Test
  void aSenderThatIgnoresItsCreditIsCutOff() {
    Simulation uneven = Simulation.ofRanks(2).setOnRank(1, Setting.CREDIT_BYTES, 1000).build();

    uneven.world(0).send(buffer(5000), 1, 0);

    assertThatThrownBy(() -> uneven.world(1).recv(buffer(5000), 0, 0))
        .hasMessageContaining("more than its credit allows");
  }
}
