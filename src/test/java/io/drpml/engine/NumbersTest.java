package io.drpml.engine;

import static io.drpml.TestData.patterned;
import static io.drpml.faultinject.sim.SeenFrame.fragment;
import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.MessageBuffer;
import io.drpml.Setting;
import io.drpml.faultinject.FaultKind;
import io.drpml.faultinject.sim.Simulation;
import io.drpml.wire.FrameType;
import io.drpml.wire.MatchHeader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NumbersTest {
  private static final int FRAGMENT = 100;

  @ParameterizedTest
  @ValueSource(ints = {1, 32, 33, 63, 64, 65})
  void theLastBitOfAnyMaskIsResent(int fragments) {
    Simulation sim =
        Simulation.ofRanks(2).fragmentBytes(FRAGMENT).set(Setting.EAGER_LIMIT, 0).build();
    int last = (fragments - 1) % 64;
    sim.link(0, 1)
        .dropOnce(
            fragment(last)
                .and(
                    frame ->
                        frame.type() == FrameType.FRAG
                            && frame.vfrag() == 1 + (fragments - 1) / 64));

    assertThat(sim.transfer(0, 1, patterned(fragments * FRAGMENT)))
        .isEqualTo(patterned(fragments * FRAGMENT));

    assertThat(sim.link(0, 1).resentFragments()).containsExactly(last);
    sim.assertNothingRetained();
  }

  @ParameterizedTest
  @ValueSource(ints = {FRAGMENT, 1408})
  void sizesOnEitherSideOfEveryThresholdArrive(int fragmentBytes) {
    Simulation sim =
        Simulation.ofRanks(2).fragmentBytes(fragmentBytes).faults("loss 5% reorder 10%").build();
    List<Integer> thresholds = new ArrayList<>(List.of(1, 32, 2048, 64 << 10, 128 << 10, 1 << 20));
    for (int fragments : new int[] {1, 32, 33, 63, 64, 65, 128}) {
      thresholds.add(fragments * fragmentBytes);
      thresholds.add(fragments * fragmentBytes - MatchHeader.BYTES);
    }

    for (int threshold : thresholds) {
      for (int length = threshold - 1; length <= threshold + 1; length++) {
        assertThat(sim.transfer(0, 1, patterned(length))).isEqualTo(patterned(length));
      }
    }

    assertThat(sim.injected(FaultKind.LOSS).applied()).isPositive();
    sim.assertNothingRetained();
  }

  @ParameterizedTest
  @ValueSource(ints = {7, 8, 15, 16, 31, 32, 53, 62})
  void countersCrossPowersOfTwoUnderReordering(int bits) {
    Simulation sim =
        Simulation.ofRanks(2)
            .set(Setting.COUNTER_START, (1L << bits) - 20)
            .fragmentBytes(FRAGMENT)
            .faults("loss 5% reorder 30% duplicate 5%")
            .seed(bits)
            .build();
    int[] lengths = new Random(bits).ints(200, 0, 15).map(power -> (1 << power) - 1).toArray();

    for (int length : lengths) {
      sim.world(0).isend(MessageBuffer.of(patterned(length)), 1, 0);
      sim.runFor(Duration.ofNanos(500));
    }

    for (int length : lengths) {
      byte[] received = new byte[length];
      assertThat(sim.world(1).recv(MessageBuffer.of(received), 0, 0).bytes()).isEqualTo(length);
      assertThat(received).isEqualTo(patterned(length));
    }
    assertThat(sim.injected(FaultKind.REORDER).applied()).isPositive();
    sim.assertNothingRetained();
  }

  @Test
  void ranksOfEitherByteOrderUnderstandEachOther() {
    Simulation sim =
        Simulation.ofRanks(2)
            .setOnRank(0, Setting.NETWORK_ORDER, true)
            .faults("loss 5% corrupt 5%")
            .build();

    for (int length : new int[] {0, 8, 5000, 300_000}) {
      assertThat(sim.transfer(0, 1, patterned(length))).isEqualTo(patterned(length));
      assertThat(sim.transfer(1, 0, patterned(length))).isEqualTo(patterned(length));
    }
    sim.assertNothingRetained();
  }
}
