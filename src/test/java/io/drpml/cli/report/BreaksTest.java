package io.drpml.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.PathStatus.State;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BreaksTest {
  @TempDir Path directory;

  @Test
  void aPathThatIsDeadOneWayIsOneSuspectBeforeAndAfterItIsGivenUp() throws IOException {
    PretendSoak soak = soak(4, 1);
    soak.wire(2, 3).broken = true;
    soak.wire(2, 3).state = State.SILENT;
    soak.wire(3, 2).state = State.SILENT;
    assertThat(findings(soak.run(25))).containsExactly("n2 → n3: no answer since 14:00");

    soak.recorder(3).preflightFailed(soak.now(), 2, 3, "gm", "nothing arrives");
    soak.recorder(3).peerLost(soak.now(), 2, "Silent. Check it.");
    soak.recorder(2).peerUnreachable(soak.now(), 3, "Unacknowledged. Check it.");

    assertThat(findings(soak.run(5).finish()))
        .containsExactly(
            "n2 → n3: given up, though both ends were running, since 14:00 (Unacknowledged)");
  }

  @Test
  void theSilenceOfARankThatHasGivenUpIsNotBlamedOnTheWayBack() throws IOException {
    PretendSoak soak = soak(4, 1).run(5);
    soak.wire(2, 3).broken = true;
    soak.run(30).recorder(3).peerLost(soak.now(), 2, "silent");
    soak.wire(3, 2).broken = true;
    soak.run(30).recorder(2).peerLost(soak.now(), 3, "silent");

    assertThat(findings(soak.run(5).finish()))
        .singleElement()
        .asString()
        .startsWith("n2 → n3: given up");
  }

  @Test
  void aSpareRailThatIsDeadBothWaysIsOneSuspect() throws IOException {
    PretendSoak soak = new PretendSoak(directory, PretendSoak.hosts(3, 1), false, "gm", "tcp");
    for (int sender : new int[] {1, 2}) {
      soak.wire(sender, 3 - sender, 1).broken = true;
      soak.wire(sender, 3 - sender, 1).state = State.SILENT;
      soak.recorder(3 - sender)
          .preflightFailed(soak.now(), sender, 3 - sender, "tcp", "nothing arrives");
    }

    assertThat(findings(soak.run(6).finish()))
        .containsExactly("n2 ↔ n1 on tcp: failing the preflight since 14:00 (nothing arrives)");
  }

  @Test
  void theOutagesOfOnePathAreCountedAndOutlastThinning() throws IOException {
    PretendSoak soak = soak(3, 1).run(70);
    for (int seconds : new int[] {4, 16, 2}) {
      soak.wire(1, 2).broken = true;
      soak.run(seconds).wire(1, 2).broken = false;
      soak.run(300);
    }

    assertThat(findings(soak.finish()))
        .containsExactly("n1 → n2: 2 outages of up to 16 s since 14:01");
  }

  @Test
  void theOutageOfAWholeHostIsOneSuspect() throws IOException {
    PretendSoak soak = soak(3, 2).run(5);
    for (boolean down : new boolean[] {true, false}) {
      soak.unplug(4, down).unplug(5, down);
      soak.wire(4, 5).broken = false;
      soak.wire(5, 4).broken = false;
      soak.run(16);
    }

    assertThat(findings(soak.finish()))
        .containsExactly("n2 was cut off from all others: 1 outage of 16 s since 14:00");
  }

  @Test
  void aPauseIsNotedAndHidesNoLaterOutage() throws IOException {
    PretendSoak soak = soak(4, 1).run(5);
    assertThat(findings(soak.pause(3, 12))).isEmpty();
    assertThat(findings(soak.resume(3).run(5))).isEmpty();
    assertThat(soak.verdict().notes()).singleElement().asString().contains("Paused", "n3");

    soak.wire(3, 0).broken = true;
    soak.run(5).wire(3, 0).broken = false;

    assertThat(findings(soak.run(5).finish()))
        .singleElement()
        .asString()
        .startsWith("n3 → n0: 1 outage");
  }

  @Test
  void anInjectedPartitionIsNoOutageButLightInjectedLossHidesNone() throws IOException {
    PretendSoak soak = new PretendSoak(directory, PretendSoak.hosts(3, 1), true, "gm").run(15);
    for (int second = 0; second < 30; second++) {
      soak.wire(0, 1).partitioned = second < 20;
      assertThat(findings(soak.run(1))).isEmpty();
    }
    soak.wire(1, 2).injectedDrops = 100;
    soak.wire(1, 2).broken = true;
    soak.run(8).wire(1, 2).broken = false;

    assertThat(findings(soak.run(5).finish()))
        .containsExactly("n1 → n2: 1 outage of 8 s since 14:00");
  }

  @Test
  void aSlowStartExcusesNoOutage() throws IOException {
    PretendSoak soak = soak(3, 1).run(1, 3).run(5).unplug(2, true).run(5).unplug(2, false);

    assertThat(findings(soak.run(5).finish()))
        .containsExactly("n2 was cut off from all others: 1 outage of 5 s since 14:00");
  }

  @Test
  void aPeerThatHasFinishedMayFallSilent() throws IOException {
    PretendSoak soak = soak(3, 1).run(5);
    soak.recorder(1).peerFinished(0);
    soak.wire(0, 1).broken = true;

    assertThat(findings(soak.run(20).finish())).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aNodeThatIsCutOffOrStoppedPastTheTimeoutIsOneShortSentence(boolean stopped)
      throws IOException {
    PretendSoak soak = soak(4, 1).run(5);
    if (stopped) {
      soak.pause(3, 30);
    } else {
      soak.unplug(3, true).run(30);
    }
    IntStream.range(0, 3).forEach(rank -> soak.recorder(rank).peerLost(soak.now(), 3, "silent"));
    soak.run(1).resume(3).unplug(3, true).run(1);
    IntStream.range(0, 3).forEach(rank -> soak.recorder(3).peerLost(soak.now(), rank, "gone"));

    assertThat(findings(soak.finish())).containsExactly("n3 was cut off from all others at 14:00");
  }

  private PretendSoak soak(int hosts, int ranksEach) throws IOException {
    return new PretendSoak(directory, PretendSoak.hosts(hosts, ranksEach), false, "gm");
  }

  private static List<String> findings(PretendSoak soak) throws IOException {
    return soak.verdict().findings(100);
  }
}
