package io.drpml.engine;

import static io.drpml.Communicator.ANY_SOURCE;
import static io.drpml.TestData.buffer;
import static io.drpml.TestData.patterned;
import static io.drpml.faultinject.sim.SeenFrame.ofType;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.Communicator;
import io.drpml.Counter;
import io.drpml.PathStatus;
import io.drpml.PeerFailedException;
import io.drpml.PersistentRequest;
import io.drpml.Quantities;
import io.drpml.Request;
import io.drpml.RequestSet;
import io.drpml.Setting;
import io.drpml.Status;
import io.drpml.WaitTimeoutException;
import io.drpml.faultinject.sim.Effect;
import io.drpml.faultinject.sim.SeenFrame;
import io.drpml.faultinject.sim.SimLink;
import io.drpml.faultinject.sim.Simulation;
import io.drpml.wire.FrameType;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is left, and who is told, when a receive, a communicator or a rank ends. */
class EndingsTest {
  private static final int LARGE = 200_000;
  private static final Duration A_WHILE = Duration.ofMillis(50);

  private final Simulation sim = Simulation.ofRanks(3).build();

  @Test
  void aCancelledReceiveGivesUpItsPlaceAndItsWatchOnThePeer() {
    Simulation tight = Simulation.ofRanks(2).set(Setting.MAX_PENDING, 1).build();
    for (int i = 0; i < 3; i++) {
      assertThat(tight.world(0).irecv(buffer(1), 1, 0).cancel()).isTrue();
    }

    assertThat(tight.runUntil(tight::isAtRest, Duration.ofSeconds(1))).isTrue();
  }

  @Test
  void neitherASendNorAnEndedReceiveCanBeCancelled() {
    Request send = sim.world(0).issend(buffer(1), 1, 0);
    assertThat(send.cancel()).isFalse();
    assertThat(send.toFuture().cancel(false)).isFalse();

    PersistentRequest receive = sim.world(1).recvInit(buffer(1), 0, 0);
    receive.start();
    receive.await();
    assertThat(List.of(receive.test(), receive.hasEnded())).containsOnly(true);
    assertThat(receive.cancel()).isFalse();

    receive.start();
    assertThat(List.of(receive.test(), receive.hasEnded())).containsOnly(false);
    assertThat(receive.cancel()).isTrue();
  }

  @Test
  void aCloseTurnsDownTheMessagesThatItHoldsOrHasClaimed() {
    List<Request> sends =
        IntStream.range(0, 2).mapToObj(tag -> sim.world(0).issend(buffer(10), 1, tag)).toList();
    sim.world(1).mprobe(0, 1);

    sim.close(1);

    for (Request send : sends) {
      assertThatThrownBy(send::await).hasMessageContaining("with no receive for");
    }
    sim.assertNothingRetained();
  }

  @Test
  void messagesForAFreedCommunicatorGiveTheirCreditBack() {
    Simulation tight =
        Simulation.ofRanks(2)
            .set(Setting.CREDIT_BYTES, 1000)
            .set(Setting.CREDIT_ENVELOPES, 2)
            .build();
    Communicator doomed = tight.world(0).duplicate();
    tight.world(1).duplicate().free();

    for (int i = 0; i < 10; i++) {
      doomed.isend(buffer(500), 1, 0).await(Duration.ofSeconds(1));
    }

    tight.assertNothingRetained();
    assertThat(tight.describe(1)).isEqualTo("Rank 1 waits for nothing.");
  }

  @Test
  void aDeadRanksEnvelopesAreDroppedAndOthersAreKept() {
    sim.world(1).isend(buffer(LARGE), 0, 0);
    sim.runFor(A_WHILE);
    sim.world(2).isend(buffer(LARGE), 0, 0);
    sim.failures(0);
    sim.crash(1);
    sim.runFor(Duration.ofSeconds(1));

    assertThat(sim.describe(0)).contains("with rank 1, which has failed", "with rank 2:");
    assertThatThrownBy(() -> sim.world(0).iprobe(1, 0)).isInstanceOf(PeerFailedException.class);
    assertThat(sim.world(0).recv(buffer(LARGE), ANY_SOURCE, 0).source()).isEqualTo(2);
  }

  @Test
  void aDeathInTheMiddleOfEverythingLeavesNothingBehind() {
    Simulation tight =
        Simulation.ofRanks(2).set(Setting.CREDIT_ENVELOPES, 1).set(Setting.RDMA_WINDOW, 1).build();
    tight.world(1).isend(buffer(4 << 20), 0, 0);
    tight.world(0).irecv(buffer(4 << 20), 1, 0);
    IntStream.range(0, 3).forEach(i -> tight.world(0).isend(buffer(LARGE), 1, 0));
    tight.runFor(Duration.ofNanos(100_000));
    assertThat(tight.describe(0))
        .contains("matched, with data to come: the receive from rank 1")
        .doesNotContain(" more ", "no receive has asked");

    tight.crash(1);

    assertThatThrownBy(tight.world(0)::flush).isInstanceOf(PeerFailedException.class);
    assertThat(tight.engine(0).retainsNothing()).isTrue();
  }

  @Test
  void aFlushReportsALossThatCameBeforeIt() {
    sim.crash(1);
    sim.world(0).send(buffer(1), 1, 0);
    sim.runFor(Duration.ofSeconds(1));

    assertThatThrownBy(sim.world(0)::flush)
        .hasMessageContainingAll("1 message is unacknowledged", "never answered");
  }

  @Test
  void anExchangeWhoseSendFailsKeepsAMessageThatHasComeAndElseFails() {
    sim.world(2).send(buffer(5), 0, 0);
    Communicator world = sim.world(0);
    sim.crash(1);
    assertThat(world.sendRecv(buffer(LARGE), 1, 0, buffer(5), 2, 0).bytes()).isEqualTo(5);

    sim.crash(2);
    assertThatThrownBy(() -> world.sendRecv(buffer(LARGE), 2, 0, buffer(5), 0, 0))
        .isInstanceOf(PeerFailedException.class);
    assertThat(sim.describe(0)).doesNotContain("unmatched");
  }

  @Test
  void aWildcardReceiveThatNoOneWaitsForAnyMoreIsLeftAlone() {
    Request receive = sim.world(0).irecv(buffer(1), ANY_SOURCE, 0);
    RequestSet set = sim.world(0).requestSet(List.of(receive));
    var unused = receive.toFuture();
    assertThatThrownBy(() -> set.awaitSome(A_WHILE)).isInstanceOf(WaitTimeoutException.class);
    sim.failures(0);
    sim.crash(1);
    sim.crash(2);

    sim.runFor(Duration.ofMinutes(1));

    sim.world(0).send(buffer(1), 0, 0);
    assertThat(set.awaitSome(A_WHILE)).containsExactly(receive);
    assertThat(receive.await().source()).isZero();
  }

  @Test
  void aSetThatIsClearedForgetsItsRequestsWhichGoOn() {
    Communicator world = sim.world(0);
    Request pending = world.irecv(buffer(1), 1, 0);
    RequestSet set = world.requestSet(List.of(world.isend(buffer(1), 1, 0), pending));
    assertThatThrownBy(() -> set.awaitAll(A_WHILE))
        .hasMessageContaining("1 requests, among them the receive from rank 1");
    assertThat(set.isEmpty()).isFalse();

    set.clear();
    sim.world(1).send(buffer(1), 0, 0);
    pending.await();
    assertThat(set.isEmpty()).isTrue();
    assertThat(set.testSome()).isEmpty();

    set.add(pending);
    assertThat(set.awaitAll(A_WHILE)).containsExactly(new Status(1, 0, 1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"100ms", "2s"})
  void aShortDeadlineIsKeptClosely(String timeout) {
    Simulation brief = Simulation.ofRanks(2).set(Setting.PEER_TIMEOUT, timeout).build();
    Duration deadline = Quantities.parseDuration(timeout);
    brief.pause(1);

    assertThatThrownBy(() -> brief.world(0).probe(1, 0)).hasMessageContaining("heard nothing");
    assertThat(brief.now()).isBetween(deadline, deadline.plus(deadline.dividedBy(100)));
  }

  @Test
  void aPathsStatusCountsWhatCameAndWhatCameDamaged() {
    SimLink link = sim.link(2, 0);
    link.once(Effect.DAMAGE_HEADER, ofType(FrameType.MATCH));
    link.once(Effect.DAMAGE_PAYLOAD, ofType(FrameType.MATCH));
    IntStream.of(2, 0, 1).forEach(source -> sim.transfer(source, 0, patterned(100)));

    assertThat(sim.paths(0)).map(PathStatus::peer).containsExactly(1, 2);
    PathStatus path = sim.paths(0).get(1);
    assertThat(path.checksumFailures()).isEqualTo(2);
    assertThat(path.framesReceived()).isEqualTo(1);
    assertThat(path.bytesReceived()).isEqualTo(link.frames().get(2).bytes());
  }

  @Test
  void aReconnectionPingsAPeerOnlyIfSomethingWaitsForIt() {
    SimLink toAwaited = sim.link(0, 1);
    SimLink toIdle = sim.link(0, 2);
    sim.world(0).irecv(buffer(1), 1, 0);

    IntStream.of(1, 2).forEach(sim.engine(0).inbound()::onReconnected);
    sim.world(0).progress();

    assertThat(toAwaited.frames()).map(SeenFrame::type).containsExactly(FrameType.PING);
    assertThat(toIdle.frames()).isEmpty();
    assertThat(sim.counters(0).get(Counter.RECONNECTIONS)).isEqualTo(2);
  }
}
