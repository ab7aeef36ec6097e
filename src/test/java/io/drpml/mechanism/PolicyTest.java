package io.drpml.mechanism;

import static io.drpml.TestData.patterned;
import static io.drpml.faultinject.sim.SeenFrame.fragment;
import static io.drpml.faultinject.sim.SeenFrame.ofType;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import io.drpml.Counter;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.faultinject.sim.Effect;
import io.drpml.faultinject.sim.Network;
import io.drpml.faultinject.sim.SeenFrame;
import io.drpml.faultinject.sim.SimLink;
import io.drpml.faultinject.sim.Simulation;
import io.drpml.wire.FrameType;
import io.drpml.wire.MatchHeader;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

public class PolicyTest {
  private static final int FRAGMENTS = 8;

  @ParameterizedTest
  @CsvSource({
    "selective, DROP, RESENT_AFTER_GAP, 5, 0, 0",
    "selective, DAMAGE_PAYLOAD, RESENT_AFTER_NACK, 5, 0, 0",
    "timer, DROP, RESENT_AFTER_TIMEOUT, 0 1 2 3 4 5 6 7, 7, 0",
    "timer, DAMAGE_PAYLOAD, RESENT_AFTER_TIMEOUT, 0 1 2 3 4 5 6 7, 7, 0",
    "go-back-n, DROP, RESENT_AFTER_GAP, 5 6 7, 0, 2",
    "go-back-n, DAMAGE_PAYLOAD, RESENT_AFTER_NACK, 5 6 7, 0, 2"
  })
  void eachPolicyRepairsOneFragmentInItsOwnWay(
      String recovery, Effect effect, Counter cause, String resent, long needless, long discarded) {
    Simulation sim =
        Simulation.ofRanks(2).fragmentBytes(1024).set(Setting.RECOVERY, recovery).build();
    sim.link(0, 1).once(effect, fragment(5));
    byte[] data = patterned(FRAGMENTS * 1024 - MatchHeader.BYTES);

    assertThat(sim.transfer(0, 1, data)).isEqualTo(data);

    assertThat(sim.now().toMillis()).isEqualTo(recovery.equals("timer") ? 100 : 0);
    sim.runFor(Duration.ofSeconds(1));
    List<Integer> fragments = sim.link(0, 1).resentFragments();
    assertThat(Joiner.on(' ').join(fragments)).isEqualTo(resent);
    assertThat(sim.counters(0).get(cause)).isEqualTo(1);
    assertThat(sim.counters(0).get(Counter.RESENT_ALONGSIDE)).isEqualTo(fragments.size() - 1);
    assertThat(sim.counters(0).retransmitted()).isEqualTo(fragments.size());
    assertThat(sim.counters(1).get(Counter.NEEDLESS_RESENDS_RECEIVED)).isEqualTo(needless);
    assertThat(sim.counters(1).get(Counter.DISCARDED_OUT_OF_ORDER)).isEqualTo(discarded);
    sim.assertNothingRetained();
  }

  @Test
  void everyCombinationDeliversUnderAllFaultsAndCountsEveryResendAndByte() {
    int seed = 0;
    for (List<String> names :
        Lists.cartesianProduct(
            Setting.RECOVERY.choices(), Setting.CONGESTION.choices(), List.of("1", "2"))) {
      int rails = Integer.parseInt(names.get(2));
      Simulation sim =
          Simulation.ofRanks(2)
              .seed(seed++)
              .faults("loss 10% corrupt 3% reorder 5% duplicate 3%")
              .set(Setting.RECOVERY, names.get(0))
              .set(Setting.CONGESTION, names.get(1))
              .rails(Collections.nCopies(rails, Network.RACK).toArray(Network[]::new))
              .build();

      for (int size : new int[] {0, 100, 20_000, 300_000}) {
        assertThat(sim.transfer(0, 1, patterned(size))).as("%s", names).isEqualTo(patterned(size));
      }

      sim.assertNothingRetained();
      assertThat(sim.counters(0).retransmitted()).isPositive();
      assertThat(sim.counters(0).get(Counter.FRAGMENTS_SENT) - sim.counters(0).retransmitted())
          .as("%s", names)
          .isEqualTo(1 + 1 + 15 + 1 + 214);
    }
  }

  @Test
  void theWireCountsHoldEveryFrameAndACopyOnTheWayIsNoNeedlessResend() {
    Simulation sim = Simulation.ofRanks(2).build();
    sim.link(0, 1).once(Effect.DUPLICATE, fragment(3));
    sim.link(0, 1).dropOnce(fragment(7));
    sim.link(0, 1).dropOnce(fragment(6));
    SimLink back = sim.link(1, 0);

    sim.transfer(0, 1, patterned(10_000));
    sim.transfer(0, 0, patterned(10_000));
    sim.assertNothingRetained();

    assertThat(sim.link(0, 1).frames()).anyMatch(ofType(FrameType.PING));
    assertThat(back.frames()).anyMatch(ofType(FrameType.ACK));
    for (int rank = 0; rank < 2; rank++) {
      List<SeenFrame> frames = sim.link(rank, 1 - rank).frames();
      assertThat(sim.counters(rank).get(Counter.FRAMES_SENT)).isEqualTo(frames.size());
      assertThat(sim.counters(rank).get(Counter.WIRE_BYTES_SENT))
          .isEqualTo(frames.stream().mapToLong(SeenFrame::bytes).sum());
    }
    assertThat(sim.counters(1).get(Counter.DUPLICATES_RECEIVED)).isEqualTo(1);
    assertThat(sim.counters(1).get(Counter.NEEDLESS_RESENDS_RECEIVED)).isZero();
  }

  @Test
  void aFixedWindowSendsThatMuchInEachRoundTrip() {
    assertThat(millisForFourMegabytes("fixed", "")).isBetween(4_000_000L / (256 << 10) * 10, 240L);
  }

  @Test
  void renoGrowsOnACleanLinkAndTakesRandomLossForCongestion() {
    assertThat(millisForFourMegabytes("reno", "")).isLessThan(200);
    assertThat(millisForFourMegabytes("reno", "loss 2%"))
        .isGreaterThan(4 * millisForFourMegabytes("delay", "loss 2%"));
  }

  @ParameterizedTest
  @CsvSource({"checksum, none, crc32c", "recovery, timer, selective", "congestion, reno, delay"})
  void ranksThatDisagreeAreRefused(String setting, String value, String usual) {
    Setting<?> chosen =
        Setting.all().stream().filter(each -> each.name().equals(setting)).findAny().orElseThrow();

    assertThatThrownBy(() -> Simulation.ofRanks(2).setOnRank(1, chosen, value).build())
        .hasMessage(
            "Rank 1 has %s=%s, but rank 0 has %s. All ranks must agree on it.",
            setting, value, usual);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "Selectiv | no class Selectiv on the class path; give its place with -cp. The nearest built-in name is 'selective'.",
        "java.lang.String | does not implement io.drpml.mechanism.RecoveryPolicy",
        "io.drpml.mechanism.GoBackN | must be public"
      })
  void anUnfitClassIsRefused(String name, String message) {
    assertThatThrownBy(() -> Mechanisms.of(Settings.defaults().with(Setting.RECOVERY, name)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aClosedWindowStillLetsOneFrameThrough() {
    Simulation sim = Simulation.ofRanks(2).set(Setting.CONGESTION, Closed.class.getName()).build();

    assertThat(sim.transfer(0, 1, patterned(50_000))).isEqualTo(patterned(50_000));
  }

  @Test
  void aPolicyThatResendsNothingIsNamedAndDoesNotSpin() {
    Simulation sim = Simulation.ofRanks(2).set(Setting.RECOVERY, Idle.class.getName()).build();

    assertThatThrownBy(() -> sim.transfer(0, 1, patterned(10)))
        .hasMessageContaining("Idle did not resend");
  }

  public static final class Closed implements CongestionPolicy {
    private final long bytes;

    public Closed(Setup setup) {
      bytes = -setup.frameBytes();
    }

    @Override
    public long windowBytes() {
      return bytes;
    }
  }

  public static final class Idle implements RecoveryPolicy {
    @Override
    public long lostAtNanos(long transmission, Transmissions sent) {
      return 0;
    }

    @Override
    public void onLost(long transmission, Repair repair) {}
  }

  private static long millisForFourMegabytes(String congestion, String faults) {
    Simulation sim =
        Simulation.ofRanks(2)
            .network(new Network(Duration.ofMillis(5), 10_000_000_000L, 1 << 24, 1464))
            .set(Setting.CONGESTION, congestion)
            .faults(faults)
            .build();
    sim.transfer(0, 1, patterned(4_000_000));
    return sim.now().toMillis();
  }
}
