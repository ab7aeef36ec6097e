package io.drpml.engine;

import static io.drpml.Communicator.ANY_SOURCE;
import static io.drpml.TestData.buffer;
import static io.drpml.TestData.patterned;
import static io.drpml.faultinject.sim.SeenFrame.ofType;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.Counter;
import io.drpml.MessageBuffer;
import io.drpml.PeerFailedException;
import io.drpml.Request;
import io.drpml.WaitTimeoutException;
import io.drpml.faultinject.sim.Effect;
import io.drpml.faultinject.sim.Simulation;
import io.drpml.wire.FrameType;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CloseTest {
  private static final int LARGE = 200_000;

  private final Simulation sim = Simulation.ofRanks(3).build();

  @Test
  void closeDrainsAndWhatWasDeliveredStaysReadable() {
    IntStream.range(0, 5).forEach(i -> sim.link(0, 1).dropOnce(ofType(FrameType.MATCH)));
    sim.world(0).send(buffer(100), 1, 0);

    sim.close(0);

    assertThat(sim.link(0, 1).faultsApplied()).isEqualTo(5);
    assertThat(sim.world(1).recv(buffer(100), 0, 0).bytes()).isEqualTo(100);
    assertThatThrownBy(() -> sim.world(1).recv(buffer(100), 0, 0)).hasMessage("Rank 0 has closed.");
    assertThatThrownBy(() -> sim.world(1).send(buffer(100), 0, 0)).hasMessage("Rank 0 has closed.");
    assertThatThrownBy(() -> sim.world(0).send(buffer(100), 1, 0)).hasMessage("The job is closed.");
  }

  @Test
  void aRankThatClosesStillGivesTheAckThatAnotherNeeds() {
    IntStream.range(0, 8).forEach(i -> sim.link(1, 0).dropOnce(ofType(FrameType.ACK)));
    sim.transfer(0, 1, patterned(100));

    sim.close(1);
    sim.close(0);

    assertThat(sim.link(1, 0).faultsApplied()).isEqualTo(8);
    assertThat(sim.counters(0).get(Counter.BYTES_DELIVERED)).isEqualTo(100);
  }

  @Test
  void losingTheVeryLastAckCostsABoundedLinger() {
    sim.transfer(0, 1, patterned(100));
    sim.assertNothingRetained();
    sim.link(0, 1).always(Effect.DROP, frame -> !sim.link(1, 0).frames().isEmpty());
    sim.link(1, 0);

    sim.close(0);
    sim.close(1);

    assertThat(sim.link(0, 1).faultsApplied()).isEqualTo(1);
    assertThat(sim.now()).isBetween(Duration.ofSeconds(1), Duration.ofMillis(1100));
  }

  @Test
  void aSendToADeadRankIsReportedByTheNextCallAndByClose() {
    sim.pause(1);
    sim.world(0).send(buffer(1), 1, 0);
    sim.world(0).send(buffer(2), 1, 0);
    String expected =
        "Rank 0 has heard nothing from rank 1 for 30s. 2 messages are unacknowledged and may or may not have arrived."
            + " Check that rank 1 is running; if long pauses are expected, raise peer.timeout.";

    sim.runFor(Duration.ofSeconds(31));

    assertThatThrownBy(() -> sim.world(0).send(buffer(3), 1, 0)).hasMessageStartingWith(expected);
    assertThat(sim.transfer(0, 2, patterned(10))).isEqualTo(patterned(10));
    assertThatThrownBy(() -> sim.close(0))
        .isInstanceOf(PeerFailedException.class)
        .hasMessageStartingWith(expected);
    sim.assertNothingRetained();
  }

  @Test
  void aReceiveFromADeadRankFailsAtTheDeadline() {
    sim.pause(1);

    assertThatThrownBy(() -> sim.world(0).recv(buffer(1), 1, 0))
        .isInstanceOf(PeerFailedException.class);

    assertThat(sim.now()).isBetween(Duration.ofSeconds(30), Duration.ofSeconds(31));
  }

  @Test
  void aWildcardReceiveWaitsWhileAnyRankIsLeft() {
    sim.pause(1);
    Request receive = sim.world(0).irecv(buffer(1), ANY_SOURCE, 0);
    assertThatThrownBy(() -> receive.await(Duration.ofMinutes(2)))
        .isInstanceOf(WaitTimeoutException.class);

    sim.close(2);

    assertThatThrownBy(receive::await).hasMessageContaining("all others have closed or failed");
  }

  @Test
  void afterTheOthersHaveClosedARankMayStillProbeAndSendToItself() {
    sim.transfer(1, 0, patterned(1));
    sim.transfer(2, 0, patterned(1));
    sim.close(1);
    sim.close(2);
    Request fromSelf = sim.world(0).irecv(buffer(1), ANY_SOURCE, 0);
    sim.runFor(Duration.ofMinutes(1));

    assertThat(sim.world(0).iprobe(1, 0)).isEmpty();
    assertThat(sim.world(0).improbe(ANY_SOURCE, 5)).isEmpty();
    sim.world(0).send(buffer(1), 0, 0);
    assertThat(fromSelf.await().source()).isZero();
  }

  @Test
  void aFailedSendWhoseFutureNoOneUsesIsStillReportedByClose() {
    var unused = sim.world(0).isend(buffer(LARGE), 1, 0).toFuture();
    sim.runFor(Duration.ofMillis(1));
    sim.close(1);
    sim.runFor(Duration.ofMillis(1));

    assertThatThrownBy(() -> sim.close(0)).isInstanceOf(PeerFailedException.class);
  }

  @Test
  void ranksThatCloseWithUnmatchedSendsToEachOtherBothHearOfIt() {
    sim.world(0).isend(buffer(LARGE), 1, 0);
    sim.world(1).issend(buffer(1), 0, 0);
    sim.beginClose(1);

    assertThatThrownBy(() -> sim.close(0))
        .hasMessage(
            "Rank 1 closed, or freed the communicator, with no receive for the send of 200000 bytes to rank 1 with tag 0.");
    assertThatThrownBy(() -> sim.close(1)).hasMessageContaining("Rank 0 closed, or freed");
  }

  @Test
  void aCloseThatWaitsForAMatchDoesNotHangAPeerThatWaitsForSomethingElse() {
    sim.world(0).isend(buffer(LARGE), 1, 0);
    sim.beginClose(0);

    assertThatThrownBy(() -> sim.world(1).recv(buffer(1), 0, 99))
        .hasMessage("Rank 0 is closing, and will send no more.");

    assertThat(sim.world(1).recv(buffer(LARGE), 0, 0).bytes()).isEqualTo(LARGE);
    sim.close(0);
  }

  @Test
  void closeCancelsAnUnmatchedReceiveAndFinishesAMatchedOne() {
    byte[] received = new byte[LARGE];
    Request unmatched = sim.world(1).irecv(buffer(1), 2, 0);
    sim.world(1).irecv(MessageBuffer.of(received), 0, 0);
    sim.world(0).isend(buffer(LARGE), 1, 0);
    sim.runFor(Duration.ofNanos(20_000));

    sim.close(1);

    assertThat(received).isEqualTo(patterned(LARGE));
    assertThatThrownBy(unmatched::await).isInstanceOf(CancellationException.class);
  }
}
