package io.drpml.reliability;

import static io.drpml.reliability.HandLink.MICROS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProbeTimerTest {
  private final ProbeTimer timer = new ProbeTimer();

  @ParameterizedTest
  @CsvSource({
    "1800, 0, 1100", // an eighth of the way
    "250, 0, 906",
    "249, 0, 500", // far quicker than thought
    "900000, 0, 1375", // a stall counts as two intervals
    "1800, 1500, 1100", // a peer that computes holds its ACKs
    "51800, 52000, 1100" // a longer hold followed a lost one
  })
  void aSampleMovesAnEstimateOfOneMillisecond(long tookMicros, long heldMicros, long newMicros) {
    timer.onSample(1000 * MICROS, 0);

    timer.onSample(tookMicros * MICROS, heldMicros * MICROS);

    assertThat(timer.answerNanos() / MICROS).isEqualTo(newMicros);
  }

  @Test
  void theIntervalIsTwoAnswersForThreeTriesAndThenGrowsToItsCeiling() {
    timer.onSample(300 * MICROS, 0);

    assertThat(
            IntStream.of(0, 2, 3, 4, 1000).mapToLong(tries -> timer.intervalNanos(tries) / MICROS))
        .containsExactly(600L, 600L, 700L, 816L, 100_000L);
  }

  @Test
  void aLongPathIsSilentOnlyOnceItsSteadyProbesHaveFailed() {
    timer.onSample(50_000 * MICROS, 0);
    IntStream.range(0, 3).forEach(timer::onProbe);
    assertThat(timer.isSilent()).isFalse();

    timer.onProbe(3);
    assertThat(timer.isSilent()).isTrue();
  }
}
