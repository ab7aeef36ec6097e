package io.drpml.engine;

import static io.drpml.TestData.buffer;
import static io.drpml.TestData.bytesOf;
import static io.drpml.TestData.patterned;
import static io.drpml.faultinject.sim.SeenFrame.fragment;
import static io.drpml.faultinject.sim.SeenFrame.ofType;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.Counter;
import io.drpml.MessageBuffer;
import io.drpml.Request;
import io.drpml.Setting;
import io.drpml.faultinject.sim.Effect;
import io.drpml.faultinject.sim.SeenFrame;
import io.drpml.faultinject.sim.SimLink;
import io.drpml.faultinject.sim.Simulation;
import io.drpml.wire.AckHeader;
import io.drpml.wire.FrameType;
import io.drpml.wire.FrameWriter;
import io.drpml.wire.Identity;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class AcknowledgementTest {
  private static final Duration A_WHILE = Duration.ofMillis(50);

  private final Simulation sim =
      Simulation.ofRanks(2).fragmentBytes(1024).set(Setting.EAGER_LIMIT, "4KiB").build();
  private final SimLink forward = sim.link(0, 1);
  private final SimLink back = sim.link(1, 0);

  @Test
  void onlyTheLostFragmentIsSentAgain() {
    forward.dropOnce(fragment(5));

    assertThat(sim.transfer(0, 1, patterned(8 * 1024))).isEqualTo(patterned(8 * 1024));

    assertThat(forward.resentFragments()).containsExactly(5);
    sim.assertNothingRetained();
  }

  @Test
  void aDuplicateIsAcknowledgedAgainAndDeliveredOnceAlsoAfterItsReceiveHasCompleted() {
    back.dropOnce(ofType(FrameType.ACK));

    assertThat(sim.transfer(0, 1, patterned(8))).isEqualTo(patterned(8));
    Request second = sim.world(1).irecv(buffer(8), 0, 0);
    sim.assertNothingRetained();

    assertThat(back.faultsApplied()).isEqualTo(1);
    assertThat(sim.counters(1).get(Counter.DUPLICATES_RECEIVED)).isEqualTo(1);
    assertThat(second.test()).isFalse();
  }

  @Test
  void bytesCountAsDeliveredOnlyAtASoundAck() {
    back.always(Effect.DAMAGE_HEADER, ofType(FrameType.ACK));

    sim.transfer(0, 1, patterned(100));
    sim.runFor(A_WHILE);
    assertThat(sim.counters(0).get(Counter.HEADER_CHECKSUM_FAILURES)).isPositive();
    assertThat(sim.counters(0).get(Counter.BYTES_DELIVERED)).isZero();
    assertThatThrownBy(sim::assertNothingRetained).hasMessageContaining("[0]");

    sim.heal();
    sim.assertNothingRetained();
    assertThat(sim.counters(0).get(Counter.BYTES_DELIVERED)).isEqualTo(100);
  }

  @ParameterizedTest
  @EnumSource(names = {"DROP", "DAMAGE_HEADER"})
  void lostAcksAndNacksBesideDamagedDataCauseNoDeadlock(Effect effect) {
    for (int i = 0; i < 4; i++) {
      forward.once(Effect.DAMAGE_PAYLOAD, fragment(3));
      back.once(effect, ofType(FrameType.NACK));
      back.once(effect, ofType(FrameType.ACK));
    }

    assertThat(sim.transfer(0, 1, patterned(8 * 1024))).isEqualTo(patterned(8 * 1024));

    assertThat(forward.faultsApplied() + back.faultsApplied()).isEqualTo(12);
    sim.assertNothingRetained();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDamagedEagerMessageIsResentToTheSameReceive(boolean postedBefore) {
    forward.once(Effect.DAMAGE_PAYLOAD, ofType(FrameType.MATCH));
    byte[] first = new byte[100];
    byte[] second = new byte[100];

    Request early = postedBefore ? sim.world(1).irecv(MessageBuffer.of(first), 0, 0) : null;
    sim.world(0).send(buffer(100), 1, 0);
    sim.runFor(Duration.ofNanos(1));
    sim.world(0).send(buffer(99), 1, 0);
    sim.runFor(A_WHILE);
    Request receive = postedBefore ? early : sim.world(1).irecv(MessageBuffer.of(first), 0, 0);

    assertThat(receive.await().bytes()).isEqualTo(100);
    assertThat(first).isEqualTo(patterned(100));
    assertThat(sim.world(1).recv(MessageBuffer.of(second), 0, 0).bytes()).isEqualTo(99);
    assertThat(sim.counters(0).get(Counter.RESENT_AFTER_NACK)).isEqualTo(1);
  }

  @Test
  void aDamagedMiddleFragmentIsMissingFromTheMaskEvenIfItsNackIsLost() {
    forward.once(Effect.DAMAGE_PAYLOAD, fragment(4));
    back.dropOnce(ofType(FrameType.NACK));

    assertThat(sim.transfer(0, 1, patterned(8 * 1024))).isEqualTo(patterned(8 * 1024));

    assertThat(back.faultsApplied()).isEqualTo(1);
    assertThat(forward.resentFragments()).containsExactly(4);
  }

  @Test
  void nothingReadsTheBufferAfterTheSendIsDoneThoughAResendIsStillOnItsWay() {
    Simulation sim = Simulation.ofRanks(2).set(Setting.EAGER_LIMIT, 0).build();
    SimLink forward = sim.link(0, 1);
    SimLink back = sim.link(1, 0);
    back.always(
        Effect.HOLD,
        frame ->
            frame.type() == FrameType.ACK
                && forward.frames().stream().anyMatch(ofType(FrameType.FRAG)));
    forward.always(Effect.HOLD, SeenFrame::resend);
    byte[] data = patterned(1000);
    byte[] received = new byte[data.length];
    Request receive = sim.world(1).irecv(MessageBuffer.of(received), 0, 0);
    Request send = sim.world(0).isend(MessageBuffer.of(data), 1, 0);
    sim.runUntil(() -> forward.faultsApplied() > 0, A_WHILE);
    assertThat(send.test()).isFalse();

    back.heal();
    send.await();
    long fragmentsAtCompletion = sim.counters(0).get(Counter.FRAGMENTS_SENT);
    Arrays.fill(data, (byte) 0);
    forward.heal();
    sim.runFor(A_WHILE);

    receive.await();
    assertThat(received).isEqualTo(patterned(1000));
    assertThat(sim.counters(1).get(Counter.DUPLICATES_RECEIVED)).isPositive();
    assertThat(sim.counters(0).get(Counter.FRAGMENTS_SENT)).isEqualTo(fragmentsAtCompletion);
  }

  @ParameterizedTest
  @ValueSource(ints = {3 * 1024, 8 * 1024})
  void aDamagedDuplicateLeavesTheGoodBytes(int length) {
    forward.once(Effect.DUPLICATE_DAMAGED, fragment(1));

    assertThat(sim.transfer(0, 1, patterned(length))).isEqualTo(patterned(length));

    assertThat(sim.counters(1).get(Counter.PAYLOAD_CHECKSUM_FAILURES)).isEqualTo(1);
    sim.assertNothingRetained();
  }

  @Test
  void anOldAckAcknowledgesNothingNew() {
    back.once(Effect.HOLD, ofType(FrameType.ACK));
    sim.transfer(0, 1, patterned(10));
    sim.assertNothingRetained();
    forward.always(Effect.DROP, ofType(FrameType.MATCH));
    sim.world(0).send(buffer(20), 1, 0);
    sim.runFor(A_WHILE);

    back.release();
    sim.runFor(A_WHILE);
    assertThat(sim.counters(0).get(Counter.BYTES_DELIVERED)).isEqualTo(10);

    sim.heal();
    assertThat(sim.world(1).recv(buffer(20), 0, 0).bytes()).isEqualTo(20);
  }

  @ParameterizedTest
  @CsvSource({"2, 0, 1", "0, 3, 1", "1, 1, 1", "1, 0, 1000000"})
  void anAckForSomethingNeverSentIsCountedAndIgnored(
      long cumulative, long mask, long transmission) {
    forward.always(Effect.DROP, ofType(FrameType.MATCH));
    sim.world(0).send(buffer(20), 1, 0);
    sim.runFor(A_WHILE);

    back.inject(ack(cumulative, mask, transmission));
    sim.runFor(A_WHILE);

    assertThat(sim.counters(0).get(Counter.ACKS_IGNORED)).isEqualTo(1);
    assertThat(sim.counters(0).get(Counter.BYTES_DELIVERED)).isZero();
    sim.heal();
    assertThat(sim.world(1).recv(buffer(20), 0, 0).bytes()).isEqualTo(20);
  }

  @Test
  void acksRideOnReplies() {
    for (int i = 0; i < 10; i++) {
      sim.transfer(0, 1, patterned(8));
      sim.transfer(1, 0, patterned(8));
    }

    List<Long> replyTimes =
        back.frames().stream().filter(ofType(FrameType.MATCH)).map(SeenFrame::nanos).toList();
    assertThat(back.frames())
        .filteredOn(ofType(FrameType.ACK))
        .map(SeenFrame::nanos)
        .isEqualTo(replyTimes);
  }

  private static byte[] ack(long cumulative, long mask, long transmission) {
    FrameWriter writer = new FrameWriter(new Identity(Simulation.JOB, 1, 2), false);
    AckHeader ack = writer.startAck(0, 0);
    ack.setDelivered(cumulative, mask == 0 ? 0 : 1);
    ack.setMask(0, mask);
    ack.setEcho(transmission, 0, 0, 0);
    return bytesOf(writer.sealAck());
  }
}
