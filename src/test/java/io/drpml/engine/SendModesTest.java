package io.drpml.engine;

import static io.drpml.TestData.buffer;
import static io.drpml.TestData.patterned;
import static io.drpml.faultinject.sim.SeenFrame.ofType;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.BufferFullException;
import io.drpml.Communicator;
import io.drpml.Counter;
import io.drpml.Layout;
import io.drpml.MessageBuffer;
import io.drpml.PeerFailedException;
import io.drpml.PersistentRequest;
import io.drpml.Request;
import io.drpml.SendMode;
import io.drpml.Setting;
import io.drpml.faultinject.sim.SeenFrame;
import io.drpml.faultinject.sim.SimLink;
import io.drpml.faultinject.sim.Simulation;
import io.drpml.wire.FrameType;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SendModesTest {
  private static final int LARGE = 200_000;
  private static final Duration A_WHILE = Duration.ofMillis(50);

  private final Simulation sim = Simulation.ofRanks(2).build();
  private final Communicator sender = sim.world(0);
  private final Communicator receiver = sim.world(1);

  @ParameterizedTest
  @EnumSource
  void aPersistentSendReadsItsBufferAnewAtEachStart(SendMode mode) {
    sender.attachBuffer(1000);
    int[] out = new int[1];
    int[] in = new int[1];
    PersistentRequest send = sender.sendInit(MessageBuffer.of(out), 1, 0, mode);
    PersistentRequest receive = receiver.recvInit(MessageBuffer.of(in), 0, 0);
    assertThatThrownBy(send::await).hasMessageContaining("has not been started");

    for (int round = 1; round <= 3; round++) {
      out[0] = round;
      receive.start();
      assertThatThrownBy(receive::start).hasMessageContaining("still under way");
      send.start();
      send.await();
      receive.await();
      assertThat(in).containsExactly(round);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 50})
  void aShortStridedOrEmptySynchronousSendCarriesItsDataAtOnce(int blocks) {
    SimLink link = sim.link(0, 1);
    Request send =
        sender.issend(buffer(1000).withLayout(Layout.vector(blocks, 1, 3, Layout.INT)), 1, 0);
    sim.runFor(A_WHILE);

    assertThat(link.frames()).map(SeenFrame::type).containsExactly(FrameType.MATCH);
    assertThat(send.test()).isFalse();
    assertThat(receiver.recv(buffer(1000), 0, 0).bytes()).isEqualTo(4L * blocks);
    send.await();
  }

  @Test
  void aLargeBufferedSendReturnsAtOnceAndHoldsItsRoomUntilItIsDelivered() {
    sender.attachBuffer(LARGE + 1000);
    byte[] data = patterned(LARGE);
    sender.bsend(MessageBuffer.of(data), 1, 0);
    Arrays.fill(data, (byte) 0);

    assertThatThrownBy(() -> sender.bsend(buffer(1000), 1, 0))
        .isInstanceOf(BufferFullException.class)
        .hasMessageStartingWith(
            "The attached buffer of 201000 bytes has 872 free, and the send of 1000 bytes to rank 1 with tag 0 needs 1128.");

    receiver.irecv(MessageBuffer.of(data), 0, 0);
    sender.flush();
    assertThat(data).isEqualTo(patterned(LARGE));
    sender.ibsend(buffer(LARGE - 1), 1, 0).await();
    Request second = receiver.irecv(buffer(LARGE), 0, 0);
    assertThat(sender.detachBuffer()).isEqualTo(LARGE + 1000);
    assertThat(second.test()).isTrue();
    assertThat(second.await().bytes()).isEqualTo(LARGE - 1);
    assertThatThrownBy(() -> sender.bsend(buffer(0), 1, 0))
        .hasMessageContaining("call attachBuffer first");
  }

  @Test
  void aSmallBufferedSendThatHasNoCreditIsCopiedAllTheSame() {
    Simulation tight = Simulation.ofRanks(2).set(Setting.CREDIT_ENVELOPES, 1).build();
    tight.world(0).attachBuffer(1000);
    byte[] data = new byte[1];

    for (data[0] = 0; data[0] < 3; data[0]++) {
      assertThat(tight.world(0).ibsend(MessageBuffer.of(data), 1, 0).hasEnded()).isTrue();
    }

    byte[] received = new byte[3];
    MessageBuffer.of(received).split(3).forEach(part -> tight.world(1).recv(part, 0, 0));
    assertThat(received).containsExactly(0, 1, 2);
  }

  @Test
  void flushWaitsForTheLastSendWithoutCreditAndNotOnlyTheFirst() {
    Simulation tight = Simulation.ofRanks(2).set(Setting.CREDIT_ENVELOPES, 1).build();
    for (int i = 0; i < 4; i++) {
      tight.world(0).isend(buffer(10), 1, 0);
      tight.schedule(i * A_WHILE.toNanos(), () -> tight.world(1).irecv(buffer(10), 0, 0));
    }

    tight.world(0).flush();

    assertThat(tight.counters(0).get(Counter.BYTES_DELIVERED)).isEqualTo(40);
  }

  @Test
  void theLossOfABufferedMessageIsReportedByFlushAndAgainByClose() {
    sender.attachBuffer(2L * LARGE);
    sender.bsend(buffer(LARGE), 1, 0);
    sim.pause(1);

    assertThatThrownBy(sender::flush).isInstanceOf(PeerFailedException.class);
    assertThatThrownBy(() -> sim.close(0)).isInstanceOf(PeerFailedException.class);
  }

  @Test
  void flushWaitsForDeliveryAndNotForAMatch() {
    IntStream.range(0, 5).forEach(i -> sim.link(0, 1).dropOnce(ofType(FrameType.MATCH)));
    sender.send(buffer(10), 1, 0);
    Request unmatched = sender.issend(buffer(20), 1, 0);

    sender.flush();

    assertThat(sim.counters(0).get(Counter.BYTES_DELIVERED)).isEqualTo(30);
    assertThat(unmatched.test()).isFalse();
  }

  @Test
  void flushAlsoWaitsForSendsThatWaitForCredit() {
    Simulation tight =
        Simulation.ofRanks(2).set(Setting.CREDIT_ENVELOPES, 1).faults("loss 20%").build();
    for (int length : new int[] {10, LARGE, 20, 30}) {
      tight.world(1).irecv(buffer(length), 0, 0);
      tight.world(0).isend(buffer(length), 1, 0);
    }

    tight.world(0).flush();

    assertThat(tight.counters(0).get(Counter.BYTES_DELIVERED)).isEqualTo(LARGE + 60);
  }
}
