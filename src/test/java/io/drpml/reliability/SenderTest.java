package io.drpml.reliability;

import static io.drpml.reliability.HandLink.FRAME;
import static io.drpml.reliability.HandLink.MICROS;
import static io.drpml.reliability.HandLink.MILLIS;
import static io.drpml.transport.Transport.NEVER;
import static io.drpml.wire.FrameType.MATCH;
import static io.drpml.wire.FrameType.NACK;
import static io.drpml.wire.FrameType.PING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.Counter;
import io.drpml.PathStatus;
import io.drpml.PathStatus.State;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.TestData;
import io.drpml.mechanism.CongestionPolicy;
import io.drpml.mechanism.Transmissions;
import io.drpml.wire.AckHeader;
import io.drpml.wire.FrameType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

public class SenderTest {
  private static final Settings WATCHED =
      Settings.defaults().with(Setting.CONGESTION, Watcher.class.getName());

  private final HandLink end = new HandLink(1, WATCHED);
  private final Watcher watcher = Watcher.LATEST.get();

  /** A policy that keeps what it is told. */
  public static final class Watcher implements CongestionPolicy {
    static final ThreadLocal<Watcher> LATEST = new ThreadLocal<>();

    long windowBytes = 1 << 30;
    Transmissions sent;
    int limits;
    int silences;

    public Watcher() {
      LATEST.set(this);
    }

    @Override
    public long windowBytes() {
      return windowBytes;
    }

    @Override
    public void onEcho(long nowNanos, Transmissions transmissions) {
      sent = transmissions;
    }

    @Override
    public void onLimited() {
      limits++;
    }

    @Override
    public void onSilence() {
      silences++;
    }
  }

  @Test
  void aRoundTripLeavesOutThePeersHoldAndItsCertainPartAllTimeUnread() {
    end.queue(1);
    end.link.send(end.nowNanos);
    end.link.onFlushed(end.nowNanos + 1);
    end.nowNanos += 100_000;
    end.port.onInputDrained(end.nowNanos - 20);

    end.hearAck(0, ack -> ack.setEcho(1, 0, 4000, 300));

    assertThat(watcher.sent.roundTripNanos()).isEqualTo(100_000 - 4000);
    assertThat(watcher.sent.certainRoundTripNanos()).isEqualTo(100_000 - 4000 - 300 - 20 - 1);
    assertThatThrownBy(() -> watcher.sent.sentNanos(2)).hasMessageContaining("2 is not missing");
    assertThat(watcher.sent.isMissing(2)).isFalse();
  }

  @Test
  void theLeastRoundTripIsKeptForTenSecondsAndAStoppedProcessIsNoSample() {
    assertThat(LongStream.of(50, 30, 80).map(this::leastAfterRoundTripOf))
        .containsExactly(50L, 30L, 30L);
    end.nowNanos += 10_000 * MILLIS;
    assertThat(leastAfterRoundTripOf(80)).isEqualTo(80);

    leastAfterRoundTripOf(1_000_001);
    assertThat(watcher.sent.roundTripNanos()).isEqualTo(80 * MICROS);
  }

  @Test
  void aFullWindowEndsTheBurstAndOpensWhenAQuarterOfItIsFree() {
    watcher.windowBytes = 8 * FRAME;
    end.queue(20);

    assertThat(end.pass()).hasSize(8);
    assertThat(IntStream.range(0, 8).filter(i -> end.wire().read(i).frag().endsBurst()))
        .containsExactly(7);
    assertThat(watcher.limits).isEqualTo(1);

    end.hearAck(0, 1, 0, 0b1);
    assertThat(end.pass()).isEmpty();
    end.hearAck(0, 2, 0, 0b11);
    assertThat(end.pass()).hasSize(2);
  }

  @Test
  void aPassSendsABoundedAmountAndOnlyTheWindowCountsAsALimit() {
    end.hearAck(0, 0, 0);
    IntStream.range(0, 4).forEach(i -> end.queue(50));

    assertThat(end.pass()).hasSize(123);
    assertThat(end.pass()).hasSize(77);
    assertThat(watcher.limits).isZero();
    assertThat(end.link.paths(false).get(0).bytesSent()).isEqualTo(200L * FRAME);
  }

  @Test
  void noMoreVfragsAreOpenThanOneAckCanDescribe() {
    HandLink unbundled = new HandLink(1, WATCHED.with(Setting.FIRST_FRAG_SIZE, "0"));
    unbundled.hearAck(0, 0, 0);
    IntStream.range(0, 200).forEach(i -> unbundled.queue(1));

    assertThat(unbundled.pass().size() + unbundled.pass().size()).isEqualTo(AckHeader.MAX_MASKS);
    unbundled.hearAck(0, 3, 3);
    assertThat(unbundled.pass()).hasSize(3);
  }

  @ParameterizedTest
  @EnumSource(names = {"MATCH", "PING"})
  void aFrameThatTheTransportRefusesStaysDueAndIsNotCounted(FrameType type) {
    if (type == PING) {
      end.link.ping();
    } else {
      end.queue(1);
    }
    end.wire().full = true;
    assertThat(end.link.send(end.nowNanos)).isTrue();
    assertThat(end.dueInNanos()).isEqualTo(Path.RETRY_NANOS);
    assertThat(end.description()).last().asString().endsWith("no room in the transport");

    end.wire().full = false;
    assertThat(end.passAtDeadline()).containsExactly(type);
    assertThat(end.wire().read(0).header().transmission()).isEqualTo(1);
    assertThat(end.count(Counter.WIRE_BYTES_SENT)).isEqualTo(end.wire().frames.get(0).length);
    assertThat(end.description()).last().asString().endsWith("bytes in flight");
  }

  @Test
  void aShortTailIsRepeatedThreeTimesAndThenAskedAboutUntilThePathCountsAsSilent() {
    end.queue(1);
    end.pass();

    assertThat(Stream.generate(end::passAtDeadline).limit(5).flatMap(List::stream))
        .containsExactly(MATCH, MATCH, MATCH, PING, PING);
    assertThat(watcher.silences).isZero();
    assertThat(end.link.paths(false)).map(PathStatus::state).containsExactly(State.ACTIVE);

    IntStream.range(0, 25).forEach(i -> end.passAtDeadline());
    assertThat(watcher.silences).isPositive();
    assertThat(end.link.paths(false)).map(PathStatus::state).containsExactly(State.SILENT);
    assertThat(end.link.paths(true)).map(PathStatus::state).containsExactly(State.FAILED);
  }

  @Test
  void aLongBundleWithOneFragmentMissingHasAShortTail() {
    end.queue(8);
    end.pass();
    end.nowNanos += 10 * MICROS;
    end.hearAck(0, 7, 0, 0x7F);
    end.nowNanos += 3 * MILLIS;
    end.wire().refused = true;

    assertThat(end.description())
        .contains("credit left: 4194304 bytes, 1048576 envelopes")
        .anyMatch(line -> line.startsWith("rail wire0: active, last answered 3 ms ago, refused"));
    assertThat(end.pass()).containsExactly(MATCH);
  }

  @Test
  void aNackRepeatsItsFragmentUnlessItNamesWhatWasNeverSent() {
    end.queue(3);
    end.pass();

    end.hear(NACK, 0, 4);
    end.hear(NACK, 1, 1);
    assertThat(end.count(Counter.ACKS_IGNORED)).isEqualTo(2);
    assertThat(end.pass()).isEmpty();

    end.hear(NACK, 0, 2);
    assertThat(end.pass()).containsExactly(MATCH);
    assertThat(end.link.paths(false).get(0).retransmitted()).isEqualTo(1);
    assertThat(end.count(Counter.ACKS_IGNORED)).isEqualTo(2);
  }

  @Test
  void aResendThatAnAckOvertakesIsNotSent() {
    end.queue(3);
    end.pass();
    end.hear(NACK, 0, 1);

    end.hearAck(0, 1, 0, 0b1);

    assertThat(end.pass()).isEmpty();
  }

  @Test
  void copiesStillUnderWayHoldNoWindowOnceAllIsDelivered() {
    end.queue(1);
    end.pass();
    end.passAtDeadline();

    end.hearAck(0, 1, 1);

    assertThat(watcher.sent.bytesInFlight()).isZero();
    assertThat(end.link.nextDeadline()).isEqualTo(NEVER);
  }

  @Test
  void aTimerRepeatsItsWholeVfragAndNoOther() {
    HandLink timed =
        new HandLink(1, WATCHED.with(Setting.RECOVERY, "timer").with(Setting.FIRST_FRAG_SIZE, "0"));
    timed.queue(3);
    timed.pass();
    timed.nowNanos += 50 * MILLIS;
    timed.queue(2);
    timed.pass();
    timed.nowNanos += 50 * MILLIS;

    assertThat(timed.pass()).filteredOn(MATCH::equals).hasSize(3);
    assertThat(timed.count(Counter.RESENT_AFTER_TIMEOUT)).isEqualTo(3);
  }

  @Test
  void aReceiptComesWithTheNewestBundleOrAtOnce() {
    List<String> given = new ArrayList<>();
    end.link.afterQueuedBundles(() -> given.add("idle"));
    for (int i = 0; i < 2; i++) {
      end.queue(1);
      end.pass();
    }
    end.link.afterQueuedBundles(() -> given.add("sent"));

    end.hearAck(0, 1, 1);
    assertThat(given).containsExactly("idle");
    end.hearAck(0, 2, 2);
    assertThat(given).containsExactly("idle", "sent");
  }

  @Test
  void anAbandonedLinkDropsWhatIsQueuedAndSendsNothing() {
    end.queue(1);
    end.pass();
    end.queue(1);
    end.link.outbox().addTransfer(TestData.buffer(10), 0, 10, () -> {});
    end.link.ping();

    end.link.abandon();

    assertThat(end.link.isDrained()).isTrue();
    assertThat(end.port.pool().lentBlocks()).isZero();
    assertThat(end.port.sendVfrags.spareCount()).isEqualTo(32);
    assertThat(end.link.nextDeadline()).isEqualTo(NEVER);
  }

  @Test
  void anIdleLinkGivesBackTheLogOfItsLastBurstAndABusyOneKeepsIt() {
    end.queue(40);
    end.pass();
    end.hearAck(0, 1, 0, 0b1);
    end.link.trim();
    assertThat(watcher.sent.sentNanos(2)).isEqualTo(end.nowNanos);

    end.hearAck(0, 40, 1);
    end.link.trim();
    assertThatThrownBy(() -> watcher.sent.sentNanos(2)).hasMessageContaining("not missing");
  }

  @Test
  void twelveRoundsOfAnsweredPingsAndLostFragmentsNarrowThePathAndTwelveMoreWidenIt() {
    end.queue(8);
    end.pass();
    List<Boolean> narrow = new ArrayList<>();
    for (int round = 0; round < 30; round++) {
      assertThat(end.passAtDeadline()).containsExactly(PING);
      end.nowNanos += 10 * MICROS;
      end.hearAck(0, end.wire().read(0).header().transmission(), 0);
      narrow.add(end.wire().narrow);
      assertThat(end.description().get(2).endsWith("small packets")).isEqualTo(end.wire().narrow);
      assertThat(end.passAtDeadline()).hasSize(8);
    }

    assertThat(List.of(narrow.indexOf(true), narrow.lastIndexOf(true))).containsExactly(11, 22);
  }

  private long leastAfterRoundTripOf(long micros) {
    end.link.ping();
    end.pass();
    end.nowNanos += micros * MICROS;
    end.hearAck(0, end.wire().read(0).header().transmission(), 0);
    return watcher.sent.leastRoundTripNanos() / MICROS;
  }
}
