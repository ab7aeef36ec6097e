package io.drpml.reliability;

import static io.drpml.reliability.HandLink.MILLIS;
import static io.drpml.transport.Transport.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SilenceTest {
  private static final long START = 5000 * MILLIS;

  private final Wire route = new Wire();
  private final ProbeTimer probes = new ProbeTimer();
  private final Silence silence = new Silence(route, probes, 0);

  @Test
  void aRouteIsRenewedAfterEachEightyMillisecondsOfUnansweredAsking() {
    assertThat(renewalsWhileAsking(0, 250)).containsExactly(80L, 160L, 240L);
    assertThat(silence.sinceNanos()).isEqualTo(START);
    assertThat(silence.lastAskedNanos()).isEqualTo(START + 250 * MILLIS);
  }

  @Test
  void aSlowPathGetsTwoOfItsProbeIntervals() {
    probes.onSample(50 * MILLIS, 0);

    assertThat(renewalsWhileAsking(0, 450)).containsExactly(200L, 400L);
  }

  @Test
  void eachFurtherAddressGetsTwiceAsLongUpToALimit() {
    route.guess = true;

    assertThat(renewalsWhileAsking(0, 4000)).containsExactly(80L, 240L, 560L, 1200L, 2480L, 3760L);
  }

  @Test
  void onlyAnAnswerToWhatWasSentToTheCurrentAddressProvesIt() {
    route.guess = true;
    renewalsWhileAsking(0, 100);

    assertThat(silence.onEcho(START + 100 * MILLIS, 80, 102)).isTrue();
    assertThat(route.guess).isTrue();
    assertThat(silence.onEcho(START + 100 * MILLIS, 81, 102)).isTrue();
    assertThat(route.guess).isFalse();
  }

  @Test
  void aNewAnswerRestartsTheSilenceAndTheAnswerToTheLastFrameEndsIt() {
    renewalsWhileAsking(0, 10);

    silence.onEcho(START + 20 * MILLIS, 10, 12);
    assertThat(silence.onEcho(START + 30 * MILLIS, 10, 12)).isFalse();
    assertThat(silence.sinceNanos()).isEqualTo(START + 20 * MILLIS);
    assertThat(silence.lastAnswerNanos()).isEqualTo(START + 20 * MILLIS);

    silence.onEcho(START + 40 * MILLIS, 11, 12);
    assertThat(silence.sinceNanos()).isEqualTo(NEVER);
  }

  @Test
  void aQuestionFromBeforeARestIsNotHeldAgainstTheRoute() {
    renewalsWhileAsking(0, 10);

    assertThat(renewalsWhileAsking(1011, 1100)).containsExactly(1091L);
  }

  /** Asks once in each millisecond, and returns those in which the route has been renewed. */
  private List<Long> renewalsWhileAsking(long fromMillis, long toMillis) {
    for (long millis = fromMillis; millis <= toMillis; millis++) {
      silence.onAsking(START + millis * MILLIS, millis + 1);
    }
    return route.renewals.stream().map(nanos -> (nanos - START) / MILLIS).toList();
  }
}
