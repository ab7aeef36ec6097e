package io.drpml.reliability;

import static io.drpml.reliability.HandLink.FRAGMENT;
import static io.drpml.reliability.HandLink.MICROS;
import static io.drpml.transport.Transport.NEVER;
import static io.drpml.wire.FrameType.ACK;
import static io.drpml.wire.FrameType.MATCH;
import static io.drpml.wire.FrameType.PING;
import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.Counter;
import io.drpml.MessageBuffer;
import io.drpml.Settings;
import io.drpml.wire.AckHeader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReceiverTest {
  private final HandLink end = new HandLink(1, Settings.defaults());

  @Test
  void anAckWaitsWhileAStreamIsInOrderAndGapsAreReportedAtOnceButSpaced() {
    end.hearFragment(1, 0, 0, 8, false);
    assertThat(end.dueInNanos()).isEqualTo(100 * MICROS);
    assertThat(end.link.send(end.nowNanos)).isFalse();

    end.hearFragment(3, 0, 2, 8, false);
    assertThat(end.link.send(end.nowNanos)).isTrue();
    assertThat(end.wire().read(0).ack().mask(0)).isEqualTo(0b101);

    end.hearFragment(5, 0, 4, 8, false);
    assertThat(end.dueInNanos()).isEqualTo(40 * MICROS);
    assertThat(end.count(Counter.ACKS_SENT)).isEqualTo(1);
  }

  @Test
  void aWholeMessagesAckWaitsForAReplyUnlessTheRankIsAboutToSleep() {
    end.link.hurryAck();
    assertThat(end.link.nextDeadline()).isEqualTo(NEVER);

    end.hearFragment(1, 0, 0, 1, true);
    assertThat(end.dueInNanos()).isEqualTo(15 * MICROS);

    end.link.hurryAck();
    assertThat(end.pass()).containsExactly(ACK);
  }

  @Test
  void aSenderThatHasStoppedWithSomethingUnfinishedIsAnsweredAtOnce() {
    end.hearFragment(1, 0, 0, 2, true);
    assertThat(end.pass()).as("its window is full").containsExactly(ACK);

    end.hearFragment(2, 0, 1, 2, true);
    end.passAtDeadline();
    end.hearFragment(3, 0, 1, 2, true);
    assertThat(end.pass()).as("it missed the ACK").containsExactly(ACK);

    grant(new byte[FRAGMENT]);
    end.hearGranted(4, 1, 0);
    assertThat(end.pass()).as("its send waits for the ACK").containsExactly(ACK);
  }

  @Test
  void anAckFollowsLittleDataAndGoesAheadOfMuch() {
    end.hearFragment(1, 0, 0, 1, true);
    end.queue(1);
    assertThat(end.pass()).containsExactly(MATCH, ACK);

    end.hearFragment(2, 1, 0, 1, true);
    end.queue(20);
    assertThat(end.pass()).startsWith(ACK, MATCH).hasSize(21);
  }

  @Test
  void anAckThatTheTransportRefusesIsTriedAgainSoon() {
    end.hear(PING, 0, 1);
    end.wire().full = true;
    end.pass();
    end.wire().full = false;

    assertThat(end.dueInNanos()).isEqualTo(Path.RETRY_NANOS);
    assertThat(end.passAtDeadline()).containsExactly(ACK);
    assertThat(end.count(Counter.FRAMES_SENT)).isEqualTo(1);
  }

  @Test
  void anAckEchoesTheHighestTransmissionItsAgeAndTheLowestLateOne() {
    end.port.onInputDrained(end.nowNanos - 7);
    end.hear(PING, 0, 9);
    end.nowNanos += 500;
    IntStream.of(9, 5, 3, 4).forEach(number -> end.hear(PING, 0, number));
    end.pass();
    AckHeader ack = end.wire().read(0).ack();

    assertThat(ack.transmission()).isEqualTo(9);
    assertThat(ack.heldNanos()).isEqualTo(500);
    assertThat(ack.unreadNanos()).isEqualTo(7);
    assertThat(ack.lateTransmission()).isEqualTo(3);

    end.hear(PING, 0, 9);
    end.pass();
    assertThat(end.wire().read(0).ack().lateTransmission()).isZero();
  }

  @Test
  void aSecondCopyNeverOverwritesAFragmentThatIsHeld() {
    IntStream.range(0, 3).forEach(copy -> end.hearFragment(1, 0, 1, 2, false));
    end.hearFragment(2, 0, 1, 2, false);
    end.hearFragment(3, 0, 0, 2, true);

    assertThat(end.bundles.get(0)).startsWith(3).endsWith(1);
    assertThat(end.count(Counter.DUPLICATES_RECEIVED)).isEqualTo(3);
    assertThat(end.count(Counter.NEEDLESS_RESENDS_RECEIVED)).isEqualTo(1);
    assertThat(end.count(Counter.DISCARDED_OUT_OF_ORDER)).isZero();
  }

  @Test
  void aFragmentBeyondTheWindowOrAtOddsWithItsVfragIsRefused() {
    end.hearFragment(1, AckHeader.MAX_MASKS - 1, 0, 2, false);
    assertThat(end.count(Counter.FRAMES_REFUSED)).isZero();

    end.hearFragment(2, AckHeader.MAX_MASKS, 0, 2, false);
    end.hearFragment(3, AckHeader.MAX_MASKS - 1, 1, 3, false);
    assertThat(end.count(Counter.FRAMES_REFUSED)).isEqualTo(2);

    end.passAtDeadline();
    assertThat(end.wire().read(0).ack().maskCount()).isEqualTo(AckHeader.MAX_MASKS);
  }

  @Test
  void grantedDataLandsOnlyWithinOneGrantAndInOrder() {
    byte[] first = new byte[FRAGMENT];
    byte[] second = new byte[2 * FRAGMENT];
    grant(first);
    grant(second);

    end.hearGranted(1, 0, 2 * FRAGMENT + 1);
    assertThat(end.count(Counter.FRAMES_REFUSED)).isEqualTo(1);
    assertThat(second).containsOnly(0);

    end.hearGranted(2, 0, FRAGMENT);
    assertThat(second).startsWith(2);
    assertThat(end.violations).containsExactly("granted data out of order");
  }

  @Test
  void anAbandonedLinkFreesItsBundlesAndWritesNoMoreToAnyBuffer() {
    byte[] buffer = new byte[FRAGMENT];
    grant(buffer);
    end.hearFragment(1, 0, 0, 2, false);
    end.hearFragment(2, 2, 0, 2, false);

    end.link.abandon();
    end.hearGranted(3, 0, 0);
    assertThat(end.port.pool().lentBlocks()).isZero();
    assertThat(buffer).containsOnly(0);

    end.hearFragment(4, 2, 1, 2, false);
    end.passAtDeadline();
    assertThat(end.wire().read(0).ack().mask(2)).isEqualTo(0b10);
  }

  @Test
  void aClosingLinkTakesNoFragmentButAnswersItAndWaitsForAPeerThatMayNeedAnAck() {
    end.hearFragment(1, 0, 0, 1, true);
    end.link.close(end.nowNanos);
    end.pass();

    end.hearFragment(2, 1, 0, 1, true);
    assertThat(end.pass()).containsExactly(ACK);
    assertThat(end.bundles).hasSize(1);

    end.nowNanos += Duration.ofSeconds(5).toNanos();
    end.pass();
    assertThat(end.description()).contains("closing, at step 1");
    assertThat(end.link.isPeerClosing()).isFalse();
  }

  @Test
  void aCloseWithAPeerThatSentNothingGivesUpAfterASecondOfSlowingRepeats() {
    end.link.close(end.nowNanos);
    long start = end.nowNanos;
    int repeats = 0;
    while (!end.link.isClosed()) {
      repeats += end.passAtDeadline().size();
    }

    assertThat(Duration.ofNanos(end.nowNanos - start)).hasSeconds(1);
    assertThat(repeats).isBetween(40, 70);
    assertThat(end.description()).noneMatch(line -> line.startsWith("closing"));
  }

  @Test
  void thePeersLastStepEndsACloseAtOnce() {
    end.link.close(end.nowNanos);

    end.hearAck(0, ack -> ack.setCloseStep(AckHeader.LAST_CLOSE_STEP));

    assertThat(end.link.isClosed()).isTrue();
    assertThat(end.link.nextDeadline()).isEqualTo(NEVER);
  }

  @ParameterizedTest
  @CsvSource({"credit.envelopes, 8", "credit.bytes, 8000"})
  void creditIsAnnouncedWhenOverAQuarterOfItHasComeFree(String setting, String room) {
    HandLink tight = new HandLink(1, Settings.defaults().with(setting, room));
    for (int round = 0; round < 2; round++) {
      assertThat(IntStream.range(0, 3).mapToObj(i -> tight.link.releaseCredit(1000)))
          .containsExactly(false, false, true);
      assertThat(tight.pass()).containsExactly(ACK);
    }
  }

  @Test
  void theReceiveBufferIsSharedAmongThoseWhoHaveSentLately() {
    ReceiveBudget budget = end.port.receiveBudgets[0];
    long otherEpoch = budget.countSender(end.nowNanos, 0);
    otherEpoch = budget.countSender(end.nowNanos, otherEpoch);
    budget.countSender(end.nowNanos, otherEpoch);
    List<Integer> shares = new ArrayList<>();

    for (int i = 0; i < 3; i++) {
      end.hearFragment(i + 1, i, 0, 1, true);
      end.passAtDeadline();
      shares.add(Wire.RECEIVE_BUFFER_BYTES / end.wire().read(0).ack().windowBytes());
      end.nowNanos += 20_000 * MICROS;
    }

    assertThat(shares).containsExactly(2, 2, 1);
  }

  @Test
  void aPingIsAskedBackWhileThePeersAddressIsAGuess() {
    end.wire().guess = true;

    end.hear(PING, 0, 1);

    assertThat(end.pass()).containsExactly(PING, ACK);
  }

  private void grant(byte[] buffer) {
    end.link.addLanding(
        new Landing(MessageBuffer.of(buffer), 0, buffer.length) {
          @Override
          protected void onLanded(long landed) {}
        });
  }
}
