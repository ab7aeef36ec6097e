package io.drpml.reliability;

import static io.drpml.reliability.HandLink.MILLIS;
import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.Counter;
import io.drpml.PathStatus;
import io.drpml.PathStatus.State;
import io.drpml.Settings;
import io.drpml.wire.FragHeader;
import io.drpml.wire.FrameType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailoverTest {
  private final HandLink end = new HandLink(2, Settings.defaults());

  /** Each rail damages one fragment in this many. */
  private final int[] damagesEvery = {Integer.MAX_VALUE, Integer.MAX_VALUE};

  private final boolean[] answers = {true, true};
  private final int[] fragments = new int[2];
  private final List<Long> benchMillis = new ArrayList<>();
  private long delivered;
  private long benchedAtNanos;

  @Test
  void aRailThatStaysBadIsLeftForLongerEachTimeUpToASecond() {
    damagesEvery[0] = 2;

    streamFor(3200);

    assertThat(benchMillis).containsExactly(250L, 500L, 1000L, 1000L);
    assertThat(end.count(Counter.RAILS_LEFT)).isEqualTo(5);
  }

  @Test
  void aGoodSpellForgivesARailsPast() {
    damagesEvery[0] = 2;
    streamFor(100);
    damagesEvery[0] = Integer.MAX_VALUE;
    streamFor(1000);
    damagesEvery[0] = 2;
    streamFor(600);

    assertThat(benchMillis).startsWith(250L, 250L);
  }

  @Test
  void mildDamageLeavesTheTrafficWhereItIs() {
    damagesEvery[0] = 10;

    streamFor(1000);

    assertThat(end.count(Counter.RAILS_LEFT)).isZero();
    assertThat(end.link.paths(false).get(0).retransmitted()).isEqualTo(100);
  }

  @Test
  void aBadRailIsKeptWhenTheOtherIsDead() {
    damagesEvery[0] = 2;
    answers[1] = false;

    streamFor(500);

    assertThat(states()).containsExactly(State.ACTIVE, State.SILENT);
    assertThat(end.count(Counter.RAILS_LEFT)).isZero();
  }

  @Test
  void aRailFoundAsBadIsNoRefugeUntilThatHasFaded() {
    damagesEvery[0] = 2;
    damagesEvery[1] = 2;

    streamFor(1500);
    assertThat(end.count(Counter.RAILS_LEFT)).isEqualTo(1);

    streamFor(2500);
    assertThat(end.count(Counter.RAILS_LEFT)).isEqualTo(2);
  }

  @Test
  void aSilentRailIsLeftAfterTwentyMillisecondsAndTakenBackAtItsFirstAnswer() {
    streamFor(50);
    answers[0] = false;

    streamFor(19);
    assertThat(fragments[1]).isZero();
    streamFor(22);
    assertThat(states()).containsExactly(State.SILENT, State.ACTIVE);

    answers[0] = true;
    end.link.ping();
    streamFor(2);
    assertThat(states()).containsExactly(State.ACTIVE, State.STANDBY);
  }

  @Test
  void whatASilentRailHoldsIsSentOnTheOtherWhichIsPingedOnlyNowAndThen() {
    streamFor(100);
    assertThat(end.count(Counter.FRAMES_SENT) - fragments[0]).isBetween(9L, 12L);
    answers[0] = false;

    streamFor(50);

    assertThat(end.count(Counter.RESENT_AFTER_FAILOVER)).isEqualTo(1);
    assertThat(fragments[1]).isGreaterThan(10);
  }

  @ParameterizedTest
  @CsvSource({"0, false", "1000, true"})
  void aRefusalIsProofOnlyIfNoOtherRailWorkedAsLately(int otherSilentMillis, boolean proof) {
    streamFor(50);
    answers[1] = false;
    streamFor(otherSilentMillis);

    end.wires.get(0).refused = true;

    assertThat(end.link.isRefused()).isEqualTo(proof);
  }

  @Test
  void aRefusalWhereThePeerNeverAnsweredIsProofOnlyIfAllRailsRefuse() {
    end.wires.get(1).refused = true;
    assertThat(end.link.isRefused()).isFalse();

    end.wires.get(0).refused = true;
    assertThat(end.link.isRefused()).isTrue();
  }

  private List<State> states() {
    return end.link.paths(false).stream().map(PathStatus::state).toList();
  }

  /** A pass in each millisecond, with one message at a time. */
  private void streamFor(int millis) {
    for (int i = 0; i < millis; i++) {
      if (end.link.isDrained()) {
        end.queue(1);
      }
      end.pass();
      noteBench();
      end.nowNanos += MILLIS / 2;
      IntStream.range(0, 2).filter(rail -> answers[rail]).forEach(this::answer);
      end.nowNanos += MILLIS / 2;
    }
  }

  private void answer(int rail) {
    Wire wire = end.wires.get(rail);
    for (int i = 0; i < wire.frames.size(); i++) {
      FragHeader frame = wire.read(i).frag();
      boolean isData = frame.type() == FrameType.MATCH;
      if (isData && ++fragments[rail] % damagesEvery[rail] == 0) {
        end.hear(FrameType.NACK, rail, frame.transmission());
      } else {
        delivered = isData ? frame.vfrag() + 1 : delivered;
        end.hearAck(rail, frame.transmission(), delivered);
      }
    }
  }

  private void noteBench() {
    boolean benched = states().get(0) == State.DAMAGING;
    if (benched && benchedAtNanos == 0) {
      benchedAtNanos = end.nowNanos;
    } else if (!benched && benchedAtNanos != 0) {
      benchMillis.add((end.nowNanos - benchedAtNanos) / MILLIS);
      benchedAtNanos = 0;
    }
  }
}
