package io.drpml.engine;

import static io.drpml.TestData.buffer;
import static io.drpml.faultinject.sim.SeenFrame.ofType;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.Communicator;
import io.drpml.Counter;
import io.drpml.Request;
import io.drpml.Setting;
import io.drpml.Status;
import io.drpml.WaitTimeoutException;
import io.drpml.faultinject.sim.SimLink;
import io.drpml.faultinject.sim.Simulation;
import io.drpml.wire.FrameType;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CreditTest {
  private static final Duration A_WHILE = Duration.ofMillis(50);

  @Test
  void aFloodStopsAtTheByteCreditAndTheLastMessageCanStillBeMatchedFirst() {
    Simulation sim = Simulation.ofRanks(2).set(Setting.CREDIT_BYTES, 10 * 1128).build();
    List<Request> sends =
        IntStream.range(0, 100).mapToObj(tag -> sim.world(0).isend(buffer(1000), 1, tag)).toList();
    sim.runFor(A_WHILE);

    assertThat(sim.counters(0).get(Counter.BYTES_DELIVERED)).isEqualTo(10_000);
    assertThat(sends).filteredOn(Request::test).hasSize(10);

    for (int tag = 99; tag >= 0; tag--) {
      assertThat(sim.world(1).recv(buffer(1000), 0, tag).bytes()).isEqualTo(1000);
    }
    sim.assertNothingRetained();
  }

  @Test
  void sendersThatFloodAReceiverWhichWaitsForSomethingElseAreHeldBackWithNoError() {
    Simulation sim =
        Simulation.ofRanks(4)
            .set(Setting.CREDIT_BYTES, 10 * 1128)
            .set(Setting.CREDIT_ENVELOPES, 50)
            .build();
    for (int i = 0; i < 2000; i++) {
      sim.world(1 + i % 2).isend(buffer(1000), 0, 0);
    }

    Request other = sim.world(0).irecv(buffer(1), 3, 0);
    assertThatThrownBy(() -> other.await(Duration.ofMinutes(5)))
        .isInstanceOf(WaitTimeoutException.class);

    assertThat(sim.counters(1).get(Counter.BYTES_DELIVERED)).isEqualTo(10_000);
    assertThat(sim.counters(1).get(Counter.FRAGMENTS_SENT)).isLessThan(50);
    sim.world(3).send(buffer(1), 0, 0);
    other.await();
    IntStream.range(0, 2000)
        .forEach(i -> sim.world(0).recv(buffer(1000), Communicator.ANY_SOURCE, 0));
    sim.assertNothingRetained();
  }

  @Test
  void waitingForAMessageBeyondTheEnvelopeLimitIsANamedErrorAndLosesNothing() {
    Simulation sim = Simulation.ofRanks(2).set(Setting.CREDIT_ENVELOPES, 10).build();
    IntStream.rangeClosed(0, 11).forEach(tag -> sim.world(0).isend(buffer(1), 1, tag));
    Request notWaitedFor = sim.world(1).irecv(buffer(1), 0, 10);

    assertThatThrownBy(() -> sim.world(1).recv(buffer(1), 0, 11))
        .hasMessage(
            "Rank 1 holds 10 unreceived messages from rank 0, which is the limit, and none matches the receive from rank 0 with tag 11."
                + " Receive some of them first, or raise credit.envelopes.");

    IntStream.of(0, 1, 11).forEach(tag -> sim.world(1).recv(buffer(1), 0, tag));
    assertThat(notWaitedFor.await().tag()).isEqualTo(10);
  }

  @Test
  void everyKindOfWaitBeyondTheEnvelopeLimitGetsTheError() {
    List<Consumer<Communicator>> waits =
        List.of(
            world -> world.recv(buffer(1), Communicator.ANY_SOURCE, 1),
            world -> world.probe(0, 1),
            world -> world.requestSet(List.of(world.irecv(buffer(1), 0, 1))).awaitAny().await(),
            world -> world.requestSet(List.of(world.irecv(buffer(1), 0, 1))).awaitAll(),
            Communicator::barrier);
    for (Consumer<Communicator> wait : waits) {
      Communicator world = flooded().world(1);
      assertThatThrownBy(() -> wait.accept(world)).hasMessageContaining("raise credit.envelopes");
    }

    Simulation sim = flooded();
    CompletableFuture<Integer> tag =
        sim.world(1).irecv(buffer(1), 0, 1).toFuture().thenApply(Status::tag);
    sim.runFor(Duration.ofSeconds(35));
    assertThat(tag).isCompletedExceptionally();
  }

  private static Simulation flooded() {
    Simulation sim = Simulation.ofRanks(2).set(Setting.CREDIT_ENVELOPES, 10).build();
    IntStream.range(0, 20).forEach(i -> sim.world(0).isend(buffer(1), 1, 77));
    return sim;
  }

  @Test
  void emptyMessagesUseUpTheCreditTooAndTheEnvelopesAfterThemShareFrames() {
    Simulation sim = Simulation.ofRanks(2).set(Setting.CREDIT_BYTES, 100 * 128).build();
    List<Request> sends =
        IntStream.range(0, 5000).mapToObj(tag -> sim.world(0).isend(buffer(0), 1, tag)).toList();

    sim.world(1).probe(0, 4999);

    assertThat(sends).filteredOn(Request::test).hasSize(100);
    assertThat(sim.counters(0).get(Counter.FRAGMENTS_SENT)).isLessThan(100);
  }

  @Test
  void aReceiverThatKeepsUpNeverCausesARendezvous() {
    Simulation sim = Simulation.ofRanks(2).set(Setting.CREDIT_BYTES, 10 * 1128).build();
    SimLink link = sim.link(0, 1);
    IntStream.range(0, 100).forEach(i -> sim.world(1).irecv(buffer(1000), 0, 0));

    IntStream.range(0, 100).forEach(i -> sim.world(0).send(buffer(1000), 1, 0));

    sim.assertNothingRetained();
    assertThat(sim.counters(1).get(Counter.MESSAGES_RECEIVED)).isEqualTo(100);
    assertThat(link.frames()).noneMatch(ofType(FrameType.RNDV));
  }

  @Test
  void aBlockedSenderRecoversFromALostCreditUpdate() {
    Simulation sim = Simulation.ofRanks(2).set(Setting.CREDIT_ENVELOPES, 2).build();
    sim.world(0).send(buffer(1), 1, 0);
    sim.world(0).send(buffer(2), 1, 0);
    Request blocked = sim.world(0).isend(buffer(3), 1, 0);
    sim.runFor(A_WHILE);
    assertThat(blocked.test()).isFalse();

    sim.link(1, 0).dropOnce(ofType(FrameType.ACK));
    sim.world(1).recv(buffer(9), 0, 0);
    sim.runFor(Duration.ofMillis(1));
    assertThat(sim.link(1, 0).faultsApplied()).isEqualTo(1);
    assertThat(blocked.test()).isFalse();

    assertThat(blocked.await(Duration.ofMillis(200)).bytes()).isEqualTo(3);
  }
}
