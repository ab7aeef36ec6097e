package io.drpml.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.transport.LoopbackJob;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Start-up's seals, for tests outside their package. */
public final class Cards {
  private Cards() {}

  public static void assertOnlyTheGenuineOpens(String host, UnaryOperator<byte[]> meddling) {
    Card card =
        new Card(
            "nonce",
            new Whereabouts(new String(host.getBytes(UTF_8), UTF_8), "", "", 1),
            List.of("gm"),
            List.of());
    Meeting meeting = new Meeting(0, 1, card, LoopbackJob.SECRET, Duration.ZERO);
    String sealedCard = meeting.sealedCard(LoopbackJob.SECRET);
    String sealedRoster = Meeting.sealedRoster(new Roster(LoopbackJob.SECRET, List.of(card)));
    String cardSent = new String(meddling.apply(sealedCard.getBytes(UTF_8)), UTF_8);
    String rosterSent = new String(meddling.apply(sealedRoster.getBytes(UTF_8)), UTF_8);

    assertThat(meeting.openCard(LoopbackJob.SECRET, 0, cardSent))
        .isEqualTo(Optional.of(card).filter(same -> cardSent.equals(sealedCard)));
    assertThat(meeting.openRoster(LoopbackJob.SECRET, rosterSent).isPresent())
        .isEqualTo(rosterSent.equals(sealedRoster));
  }
}
