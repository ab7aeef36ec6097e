package io.drpml.engine;

import static io.drpml.Communicator.ANY_SOURCE;
import static io.drpml.Communicator.ANY_TAG;
import static io.drpml.TestData.buffer;
import static io.drpml.TestData.patterned;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.drpml.Communicator;
import io.drpml.Counter;
import io.drpml.Message;
import io.drpml.MessageBuffer;
import io.drpml.PeerFailedException;
import io.drpml.PersistentRequest;
import io.drpml.Request;
import io.drpml.RequestSet;
import io.drpml.SendMode;
import io.drpml.Status;
import io.drpml.TruncatedMessageException;
import io.drpml.WaitTimeoutException;
import io.drpml.faultinject.sim.SimLink;
import io.drpml.faultinject.sim.Simulation;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReceivesTest {
  private static final int LARGE = 200_000;
  private static final Duration A_WHILE = Duration.ofMillis(50);

  private final Simulation sim = Simulation.ofRanks(2).build();
  private final Communicator sender = sim.world(0);
  private final Communicator receiver = sim.world(1);

  @ParameterizedTest
  @ValueSource(ints = {10, LARGE})
  void aProbeLeavesItsMessageAndAMatchedProbeTakesIt(int length) {
    assertThat(receiver.iprobe(0, 5)).isEmpty();
    Request send = sender.issend(buffer(length), 1, 5);

    assertThat(receiver.probe(ANY_SOURCE, ANY_TAG)).isEqualTo(new Status(0, 5, length));
    assertThat(receiver.iprobe(0, 5)).contains(new Status(0, 5, length));
    Message message = receiver.mprobe(0, 5);
    assertThat(receiver.improbe(0, 5)).isEmpty();
    sim.runFor(A_WHILE);
    assertThat(send.test()).isFalse();

    byte[] received = new byte[(int) message.status().bytes()];
    message.recv(MessageBuffer.of(received));
    assertThat(received).isEqualTo(patterned(length));
    assertThatThrownBy(() -> message.recv(buffer(length))).hasMessageContaining("received already");
    sim.assertNothingRetained();
  }

  @Test
  void aProbeDoesNotSeeAMessageThatAPostedReceiveGets() {
    receiver.irecv(buffer(9), 0, ANY_TAG);
    sender.send(buffer(1), 1, 1);
    sender.send(buffer(2), 1, 2);

    assertThat(receiver.probe(0, ANY_TAG).tag()).isEqualTo(2);
  }

  @Test
  void aClaimedMessageWhoseSenderHasDiedFailsItsReceive() {
    sender.isend(buffer(LARGE), 1, 0);
    Message message = receiver.mprobe(0, 0);
    sim.pause(0);

    assertThatThrownBy(() -> receiver.probe(0, 1)).isInstanceOf(PeerFailedException.class);
    assertThatThrownBy(() -> message.recv(buffer(LARGE))).isInstanceOf(PeerFailedException.class);
  }

  @Test
  void aRequestSetGivesEachRequestOnceInTheOrderOfEnding() {
    List<Request> receives =
        IntStream.range(0, 5).mapToObj(tag -> receiver.irecv(buffer(9), 0, tag)).toList();
    RequestSet set = receiver.requestSet(receives);
    assertThat(set.testAny()).isEmpty();
    assertThatThrownBy(() -> set.awaitAny(A_WHILE))
        .hasMessage(
            "Waited 50ms for 5 requests, among them the receive from rank 0 with tag 0, which goes on.");

    IntStream.of(3, 1, 4).forEach(tag -> sender.send(buffer(tag), 1, tag));
    assertThat(set.awaitAny()).isSameAs(receives.get(3));
    assertThat(set.awaitSome()).containsExactly(receives.get(1), receives.get(4));
    assertThat(set.testSome()).isEmpty();

    sender.send(buffer(2), 1, 2);
    assertThatThrownBy(() -> set.awaitAll(A_WHILE)).isInstanceOf(WaitTimeoutException.class);
    assertThat(set.testAll()).isFalse();
    sender.send(buffer(0), 1, 0);
    assertThat(set.awaitAll()).map(Status::tag).containsExactly(0, 2);
    assertThat(set.isEmpty()).isTrue();
    assertThatThrownBy(set::awaitAny).hasMessage("The request set is empty.");
  }

  @Test
  void waitingForAllEndsEveryRequestBeforeItThrows() {
    Request last = receiver.irecv(buffer(LARGE), 0, 1);
    RequestSet set =
        receiver.requestSet(
            List.of(receiver.irecv(buffer(1), 0, 0), receiver.irecv(buffer(1), 0, 0), last));
    sender.send(buffer(2), 1, 0);
    sender.send(buffer(3), 1, 0);
    Request foreign = sender.isend(buffer(LARGE), 1, 1);

    Throwable failure = catchThrowable(set::awaitAll);

    assertThat(failure).hasMessageContaining("has 2 bytes");
    assertThat(failure.getSuppressed()).hasSize(1);
    assertThat(last.test()).isTrue();
    assertThatThrownBy(() -> set.add(foreign)).hasMessageContaining("not one of rank 1");
  }

  @Test
  void aFutureEndsAsItsRequestDoesAndCancelsIt() {
    CompletableFuture<Status> fine = receiver.irecv(buffer(9), 0, 0).toFuture();
    CompletableFuture<Status> truncated = receiver.irecv(buffer(1), 0, 0).toFuture();
    Request unwanted = receiver.irecv(buffer(9), 0, 0);
    assertThat(unwanted.toFuture().cancel(false)).isTrue();
    assertThat(fine).isNotDone();

    IntStream.range(0, 3).forEach(i -> sender.send(buffer(5), 1, 0));
    sim.runFor(A_WHILE);

    assertThat(fine).isCompletedWithValue(new Status(0, 0, 5));
    assertThat(catchThrowable(truncated::join)).hasCauseInstanceOf(TruncatedMessageException.class);
    assertThat(receiver.iprobe(0, 0)).isPresent();
  }

  @Test
  void aMessageForAContextNotYetCreatedIsHeldAndOneForAFreedContextIsDiscarded() {
    Communicator early = sender.duplicate();
    IntStream.range(0, 3).forEach(i -> early.send(buffer(10), 1, i));
    sim.runFor(A_WHILE);
    Communicator late = receiver.duplicate();
    assertThat(late.recv(buffer(10), 0, 1).bytes()).isEqualTo(10);
    Request underWay = late.irecv(buffer(10), 0, 9);

    late.free();
    early.send(buffer(10), 1, 3);
    early.send(buffer(10), 1, 9);

    assertThat(underWay.await().tag()).isEqualTo(9);
    assertThatThrownBy(() -> early.send(buffer(LARGE), 1, 0))
        .hasMessageContaining("freed the communicator");
    sim.assertNothingRetained();
    assertThat(sim.counters(0).get(Counter.BYTES_DELIVERED)).isEqualTo(50);
    sim.close(0);
  }

  @Test
  void aFreedCommunicatorRefusesEveryCallAndSendsNothing() {
    SimLink link = sim.link(0, 1);
    Communicator freed = sender.duplicate();
    PersistentRequest made = freed.sendInit(buffer(1), 1, 0, SendMode.STANDARD);
    freed.free();

    List<Runnable> calls =
        List.of(
            () -> freed.send(buffer(1), 1, 0),
            () -> freed.irecv(buffer(1), 1, 0),
            () -> freed.iprobe(1, 0),
            made::start,
            freed::barrier,
            freed::duplicate,
            () -> freed.split(0, 0),
            freed::free);
    calls.forEach(
        call -> assertThatThrownBy(call::run).hasMessage("The communicator has been freed."));
    assertThatThrownBy(sender::free).hasMessageContaining("cannot be freed");
    sim.runFor(A_WHILE);

    assertThat(link.frames()).isEmpty();
  }
}
