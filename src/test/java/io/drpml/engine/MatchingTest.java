package io.drpml.engine;

import static io.drpml.Communicator.ANY_SOURCE;
import static io.drpml.Communicator.ANY_TAG;
import static io.drpml.TestData.buffer;
import static io.drpml.TestData.patterned;
import static io.drpml.faultinject.sim.SeenFrame.ofType;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.Communicator;
import io.drpml.Counter;
import io.drpml.MessageBuffer;
import io.drpml.Request;
import io.drpml.Status;
import io.drpml.TruncatedMessageException;
import io.drpml.WaitTimeoutException;
import io.drpml.faultinject.sim.Effect;
import io.drpml.faultinject.sim.SimLink;
import io.drpml.faultinject.sim.Simulation;
import io.drpml.wire.FrameType;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MatchingTest {
  private static final int LARGE = 200_000;
  private static final Duration A_WHILE = Duration.ofMillis(50);

  private final Simulation sim = Simulation.ofRanks(3).build();
  private final Communicator sender = sim.world(0);
  private final Communicator receiver = sim.world(1);

  @Test
  void aSmallMessageDoesNotOvertakeALargeLossyOneSentBeforeAnyContact() {
    sim.link(0, 1).dropOnce(ofType(FrameType.RNDV));
    sim.link(0, 1).dropOnce(ofType(FrameType.FRAG));
    Request first = receiver.irecv(buffer(LARGE), 0, 0);
    Request second = receiver.irecv(buffer(LARGE), 0, 0);

    sender.isend(buffer(LARGE), 1, 0);
    sim.runFor(Duration.ofNanos(1));
    sender.send(buffer(1), 1, 0);

    assertThat(first.await().bytes()).isEqualTo(LARGE);
    assertThat(second.await().bytes()).isEqualTo(1);
    assertThat(sim.link(0, 1).faultsApplied()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {8, LARGE})
  void aReceivePostedTenMinutesLateCompletesAndNothingIsResent(int length) {
    Request send = sender.issend(buffer(length), 1, 0);
    sim.runFor(Duration.ofMinutes(10));
    assertThat(send.test()).isFalse();

    byte[] received = new byte[length];
    receiver.recv(MessageBuffer.of(received), 0, 0);

    assertThat(send.await().bytes()).isEqualTo(length);
    assertThat(received).isEqualTo(patterned(length));
    assertThat(sim.counters(0).retransmitted()).isZero();
  }

  @Test
  void receivesPickUnexpectedMessagesByTagAndSource() {
    sender.send(buffer(1), 1, 10);
    sender.send(buffer(2), 1, 20);
    sender.send(buffer(3), 1, 10);
    sim.runFor(A_WHILE);
    sim.world(2).send(buffer(4), 1, 20);
    sim.runFor(A_WHILE);

    assertThat(receiver.recv(buffer(9), 2, ANY_TAG)).isEqualTo(new Status(2, 20, 4));
    assertThat(receiver.recv(buffer(9), ANY_SOURCE, 20)).isEqualTo(new Status(0, 20, 2));
    assertThat(receiver.recv(buffer(9), ANY_SOURCE, ANY_TAG)).isEqualTo(new Status(0, 10, 1));
    assertThat(receiver.recv(buffer(9), 0, 10)).isEqualTo(new Status(0, 10, 3));
    sim.assertNothingRetained();
  }

  @Test
  void theEarliestPostedReceiveWinsWhateverItsPattern() {
    List<Request> receives =
        List.of(
            receiver.irecv(buffer(9), ANY_SOURCE, 5),
            receiver.irecv(buffer(9), 0, 5),
            receiver.irecv(buffer(9), ANY_SOURCE, ANY_TAG),
            receiver.irecv(buffer(9), 0, ANY_TAG));

    IntStream.range(0, 4).forEach(length -> sender.send(buffer(length), 1, 5));

    assertThat(receives).map(receive -> receive.await().bytes()).containsExactly(0L, 1L, 2L, 3L);
  }

  @Test
  void contextsKeepTheirMessagesApart() {
    Request inWorld = receiver.irecv(buffer(9), ANY_SOURCE, ANY_TAG);
    sender.duplicate().send(buffer(1), 1, 0);
    sender.duplicate().send(buffer(2), 1, 0);
    sim.runFor(A_WHILE);

    Communicator first = receiver.duplicate();
    Communicator second = receiver.duplicate();

    assertThat(second.recv(buffer(9), 0, 0).bytes()).isEqualTo(2);
    assertThat(first.recv(buffer(9), 0, 0).bytes()).isEqualTo(1);
    assertThat(inWorld.test()).isFalse();
  }

  @Test
  void aSmallSendIsCopiedAndDoneAtOnce() {
    byte[] data = patterned(100);
    sim.link(0, 1).dropOnce(ofType(FrameType.MATCH));

    sender.send(MessageBuffer.of(data), 1, 0);
    assertThat(sim.now()).isZero();
    Arrays.fill(data, (byte) 0);

    receiver.recv(MessageBuffer.of(data), 0, 0);
    assertThat(data).isEqualTo(patterned(100));
  }

  @Test
  void aSmallSynchronousSendCarriesItsDataAtOnceAndWaitsForTheMatch() {
    Request send = sender.issend(buffer(100), 1, 0);
    sim.runFor(A_WHILE);

    assertThat(sim.counters(0).get(Counter.BYTES_DELIVERED)).isEqualTo(100);
    assertThat(send.test()).isFalse();
    assertThat(receiver.irecv(buffer(100), 0, 0).test()).isTrue();
    assertThat(send.await().bytes()).isEqualTo(100);
  }

  @Test
  void aSynchronousSendThatIsMatchedStillWaitsForItsAck() {
    sim.link(1, 0).always(Effect.DROP, ofType(FrameType.ACK));
    Request send = sender.issend(buffer(100), 1, 0);
    receiver.recv(buffer(100), 0, 0);
    sim.runFor(A_WHILE);
    assertThat(send.test()).isFalse();

    sim.heal();

    assertThat(send.await().bytes()).isEqualTo(100);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100, 3_000_000})
  void aRankSendsToItselfWithoutTheNetwork(int length) {
    SimLink link = sim.link(0, 0);

    assertThat(sim.transfer(0, 0, patterned(length))).isEqualTo(patterned(length));

    assertThat(link.frames()).isEmpty();
    sim.assertNothingRetained();
  }

  @ParameterizedTest
  @CsvSource({"100, 10", "100, 0", "200000, 70000", "200000, 0"})
  void aShortBufferIsFilledAndNoMoreAndTheSenderFinishes(int length, int room) {
    byte[] received = new byte[length];
    Request send = sender.issend(buffer(length), 1, 3);

    assertThatThrownBy(() -> receiver.recv(MessageBuffer.of(received).slice(0, room), 0, ANY_TAG))
        .isInstanceOf(TruncatedMessageException.class)
        .hasMessage(
            "The message from rank 0 with tag 3 has %d bytes, but the receive buffer holds %d.",
            length, room);

    assertThat(received).isEqualTo(Arrays.copyOf(Arrays.copyOf(patterned(length), room), length));
    assertThat(send.await().bytes()).isEqualTo(length);
    sim.assertNothingRetained();
  }

  @Test
  void aRefusedCallSendsNothingAndLeavesNoHole() {
    SimLink link = sim.link(0, 1);
    assertThatThrownBy(() -> sender.send(buffer(1), 3, 0))
        .hasMessage("destination rank 3 is out of range: it must be from 0 to 2");
    assertThatThrownBy(() -> sender.send(buffer(1), ANY_SOURCE, 0))
        .hasMessageContaining("destination rank -1");
    assertThatThrownBy(() -> sender.send(buffer(1), 1, ANY_TAG))
        .hasMessage("tag -1 is out of range: a send's tag is 0 or more");
    assertThatThrownBy(() -> receiver.recv(buffer(1), -2, 0))
        .hasMessage("source rank -2 is out of range: it must be from 0 to 2 or ANY_SOURCE");
    assertThatThrownBy(() -> receiver.recv(buffer(1), 0, -2))
        .hasMessageContaining("tag -2 is out of range");
    assertThatThrownBy(
            () -> receiver.recv(MessageBuffer.of(ByteBuffer.allocate(1).asReadOnlyBuffer()), 0, 0))
        .hasMessageContaining("read-only");
    sim.runFor(A_WHILE);

    assertThat(link.frames()).isEmpty();
    assertThat(sim.transfer(0, 1, patterned(5))).isEqualTo(patterned(5));
  }

  @Test
  void aTimeOutEndsTheWaitAndNotTheReceive() {
    Request receive = receiver.irecv(buffer(9), 0, 4);

    assertThatThrownBy(() -> receive.await(Duration.ofSeconds(2)))
        .isInstanceOf(WaitTimeoutException.class)
        .hasMessageStartingWith(
            "Waited 2s for the receive from rank 0 with tag 4, which goes on.\nRank 1 is waiting:");

    sender.send(buffer(9), 1, 4);
    assertThat(receive.await().bytes()).isEqualTo(9);
  }

  @ParameterizedTest
  @ValueSource(ints = {8, LARGE})
  void aReceiveCancelledAsItsMessageArrivesIsEitherCancelledOrCompleted(int length) {
    Set<Boolean> outcomes = new HashSet<>();
    for (int nanos = 0; nanos < 20_000; nanos += 1000) {
      Request receive = receiver.irecv(buffer(length), 0, nanos);
      sender.isend(buffer(length), 1, nanos);
      sim.runFor(Duration.ofNanos(nanos));

      boolean cancelled = receive.cancel();
      outcomes.add(cancelled);

      if (cancelled) {
        assertThatThrownBy(receive::await).isInstanceOf(CancellationException.class);
      }
      assertThat((cancelled ? receiver.irecv(buffer(length), 0, nanos) : receive).await().bytes())
          .isEqualTo(length);
      sim.assertNothingRetained();
    }
    assertThat(outcomes).containsOnly(true, false);
  }
}
