package io.drpml.cli.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.PathStatus.State;
import io.drpml.cli.launch.ExitStatus;
import io.drpml.cli.report.Diagnosis.Suspect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiagnosisTest {
  @TempDir Path directory;

  @Test
  void aBusyLinksNeedlessResendsMakeNoSuspect() throws IOException {
    PretendSoak soak = soak(4, 1).run(3);
    soak.wire(0, 1).resends = 3000;
    soak.run(2);
    soak.wire(0, 1).resends = 100;

    Diagnosis verdict = soak.run(60).finish().verdict();

    assertThat(verdict.headline()).isEqualTo("No suspect path");
    assertThat(verdict.state()).isEqualTo("finished");
    assertThat(verdict.exitStatus()).isEqualTo(ExitStatus.OK);
  }

  @Test
  void oneCorruptingPathIsNamedAndNotTheWayBackWhoseAcksItHits() throws IOException {
    PretendSoak soak = soak(4, 1).run(130);
    soak.wire(2, 3).natural = 4;
    soak.wire(3, 2).resends = 900;

    assertThat(findings(soak.run(103).finish()))
        .containsExactly("n2 → n3: 412 checksum failures in 2.33 GB since 14:02");
  }

  @Test
  void aBadSenderABadReceiverAndABadPathAreToldApart() throws IOException {
    PretendSoak soak = soak(6, 1);
    for (int other = 0; other < 6; other++) {
      soak.wire(1, other).natural = 5;
      soak.wire(other, 4).natural = 2;
    }
    soak.wire(5, 0).natural = 1;

    assertThat(findings(soak.run(5).finish()))
        .satisfiesExactly(
            text ->
                assertThat(text).startsWith("n1 is a bad sender").contains("n1 → n0", "n1 → n5"),
            text -> assertThat(text).startsWith("n4 is a bad receiver").contains("n0 → n4"),
            text -> assertThat(text).startsWith("n5 → n0: 5 checksum failures"));
  }

  @ParameterizedTest
  @CsvSource({
    "6, 8, 9, 11, 'n2 → n3: 45 checksum failures'",
    "6, 6, 9, 9, 'n2 rank 6 → n3 rank 9: 5 checksum failures'",
    "6, 8, 0, 11, 'n2 is a bad sender'",
    "7, 7, 0, 11, 'n2 rank 7 is a bad sender'",
    "0, 11, 3, 5, 'n1 is a bad receiver'",
    "0, 11, 0, 11, 'Nearly every path is bad'"
  })
  void ranksThatShareAHostAreBlamedTogetherOnlyIfTheyFailTogether(
      int firstSender, int lastSender, int firstReceiver, int lastReceiver, String expected)
      throws IOException {
    PretendSoak soak = soak(4, 3);
    for (int sender = firstSender; sender <= lastSender; sender++) {
      for (int receiver = firstReceiver; receiver <= lastReceiver; receiver++) {
        boolean local = sender / 3 == receiver / 3;
        soak.wire(sender, receiver).natural = local ? 0 : 1;
      }
    }

    assertThat(findings(soak.run(5).finish())).singleElement().asString().startsWith(expected);
  }

  @ParameterizedTest
  @CsvSource({"0", "600", "-600"})
  void injectedFaultsNeverPassForNaturalOnesWhateverTheClocksSay(int senderAhead)
      throws IOException {
    PretendSoak soak = new PretendSoak(directory, PretendSoak.hosts(3, 1), true, "gm");
    soak.setClockAhead(0, senderAhead);
    soak.run(12);
    soak.wire(0, 1).injectedCorruptions = 500;
    soak.wire(0, 2).injectedDrops = 2000;
    soak.wire(2, 0).resends = 1500;
    for (int second = 0; second < 45; second++) {
      if (second == 35) {
        soak.kill(0);
      }
      assertThat(soak.run(1).verdict().suspects()).isEmpty();
    }

    assertThat(soak.finish().verdict().suspects()).isEmpty();
    assertThat(soak.verdict().checksumFailures())
        .isGreaterThan(soak.verdict().injected().corrupted());
  }

  @Test
  void damageBeyondTheInjectedIsNaturalDuringTheRunAndExactAfterIt() throws IOException {
    PretendSoak soak = new PretendSoak(directory, PretendSoak.hosts(3, 1), true, "gm");
    soak.wire(0, 1).injectedCorruptions = 10;
    soak.wire(0, 1).natural = 7;

    assertThat(soak.run(60).verdict().naturalChecksumFailures()).isBetween(1L, 420L);
    assertThat(findings(soak.finish())).containsExactly("n0 → n1: 420 checksum failures in 600 MB");
  }

  @Test
  void lossThatBeginsLateIsFoundAndTheWayBackIsSpared() throws IOException {
    PretendSoak soak = soak(4, 1).run(601);
    soak.wire(1, 2).resends = 1000;
    soak.wire(2, 1).resends = 300;

    assertThat(findings(soak.run(40).finish()))
        .singleElement()
        .asString()
        .startsWith("n1 → n2: heavy loss, 9.")
        .endsWith("since 14:10");
  }

  @Test
  void lossThatEndedLongAgoOutlastsTheThinningOfTheRecords() throws IOException {
    PretendSoak soak = soak(3, 1).run(300);
    soak.wire(1, 2).resends = 2000;
    soak.run(60).wire(1, 2).resends = 20;

    assertThat(findings(soak.run(2000).finish()))
        .singleElement()
        .asString()
        .startsWith("n1 → n2: heavy loss");
  }

  @Test
  void aDeadRailAndAFailedPreflightAreNamedWithTheRail() throws IOException {
    PretendSoak soak = new PretendSoak(directory, PretendSoak.hosts(3, 1), false, "gm/a", "gm/b");
    soak.recorder(1).preflightFailed(soak.now(), 2, 1, "gm/b", "no answer in 5 s");
    soak.run(65).wire(0, 1).state = State.SILENT;

    assertThat(findings(soak.run(10).finish()))
        .containsExactly(
            "n2 → n1 on gm/b: failing the preflight since 14:00 (no answer in 5 s)",
            "n0 → n1 on gm/a: no answer since 14:01");
  }

  @Test
  void aKilledRankIsLostAndItsPathsAreNotBlamed() throws IOException {
    PretendSoak soak = soak(4, 1).run(70);
    soak.kill(2);
    for (int rank : new int[] {0, 1, 3}) {
      soak.wire(rank, 2).state = State.SILENT;
      soak.wire(rank, 2).resends = 9000;
    }
    soak.run(30);
    IntStream.of(0, 1, 3).forEach(rank -> soak.recorder(rank).peerLost(soak.now(), 2, "silent"));

    assertThat(findings(soak.run(5).finish()))
        .containsExactly("n2 (rank 2) was lost at 14:01: silent");
    assertThat(soak.verdict().lostRanks()).containsExactly(2);
    assertThat(soak.verdict().exitStatus()).isEqualTo(ExitStatus.LOST_PEER);
  }

  @Test
  void aRankThatLivesOnIsCutOffAndNotLost() throws IOException {
    PretendSoak soak = soak(4, 1).run(5);
    soak.recorder(3).peerLost(soak.now(), 2, "silent");

    Diagnosis verdict = soak.run(10).verdict();

    assertThat(verdict.lostRanks()).isEmpty();
    assertThat(verdict.suspects())
        .extracting(Suspect::text)
        .singleElement()
        .asString()
        .startsWith("n2 → n3: given up");
    assertThat(verdict.exitStatus()).isEqualTo(ExitStatus.LOST_PEER);
  }

  @Test
  void fiveLossyMinutesAreStillKnownADayLater() throws IOException {
    PretendSoak soak = soak(3, 1).run(1001);
    soak.wire(1, 2).resends = 2000;
    soak.run(300).wire(1, 2).resends = 20;

    assertThat(findings(soak.run(2000, 40).finish()))
        .containsExactly(
            "n1 → n2: heavy loss, 19.9% of 3,000,000 fragments lost since Mar 5 14:16");
  }

  @Test
  void aRailThatWasOnlyPingedIsNoted() throws IOException {
    PretendSoak soak = new PretendSoak(directory, PretendSoak.hosts(2, 1), false, "gm", "tcp");
    soak.wire(0, 1, 1).idle = true;

    assertThat(soak.run(5).finish().verdict().notes())
        .containsExactly("Carried no data, and so not tested for damage: tcp on 1 of 2 paths.");
  }

  @Test
  void aJobKnownToBeOverWasKilledAndTheFirstToStopIsNamed() throws IOException {
    PretendSoak soak = soak(3, 1).run(5);
    soak.kill(1);
    soak.run(4);

    assertThat(soak.verdict().summary())
        .last()
        .asString()
        .contains("last record was 1 s ago", "--ended");
    assertThat(soak.verdict(true))
        .extracting(Diagnosis::state, Diagnosis::exitStatus)
        .containsExactly("killed", ExitStatus.LOST_PEER);
    assertThat(soak.verdict(true).losses())
        .containsExactly(
            "n1 (rank 1) was killed at 14:00, as were 2 other ranks. Its records stop first, by 4 s");
    assertThat(soak.finish().verdict(true).lostRanks()).containsExactly(1);
  }

  @Test
  void thePageSaysWhenInjectedFaultsDarkenIt() throws IOException {
    PretendSoak soak = new PretendSoak(directory, PretendSoak.hosts(2, 1), true, "gm");
    soak.wire(0, 1).injectedDrops = 3000;
    Diagnosis verdict = soak.run(5).finish().verdict();

    assertThat(SoakPage.of(SoakLog.read(directory), verdict, ZoneOffset.UTC).html())
        .contains("No suspect path", "Injected faults darken")
        .doesNotContain("bad path");
  }

  @Test
  void aWrongMessageNamesItsPath() throws IOException {
    PretendSoak soak = soak(2, 1).run(3);
    soak.wrong = 1;
    soak.recorder(0).wrongMessage(soak.now(), 1, "byte 7 differs");

    assertThat(findings(soak.finish()))
        .containsExactly(
            "n1 → n0: wrong messages reached the application since 14:00 (byte 7 differs)");
    assertThat(soak.verdict().exitStatus()).isEqualTo(ExitStatus.WRONG);
  }

  @Test
  void aSoakWhoseRecordsAllBreakOffWasKilled() throws IOException {
    PretendSoak soak = soak(2, 1).run(5);
    Clock later = Clock.fixed(soak.now().plusSeconds(60), ZoneOffset.UTC);

    assertThat(soak.verdict().state()).isEqualTo("running");
    assertThat(Diagnosis.of(SoakLog.read(directory), later, false))
        .extracting(Diagnosis::state, Diagnosis::exitStatus)
        .containsExactly("killed", ExitStatus.LOST_PEER);
  }

  @Test
  void aFileCutAtAnyByteStillGivesAVerdictAndAPage() throws IOException {
    PretendSoak soak = soak(2, 1);
    soak.wire(0, 1).natural = 1;
    soak.run(1).finish();
    Path file = fileOf(0);
    byte[] whole = Files.readAllBytes(file);

    for (int length = 0; length < whole.length; length++) {
      Files.write(file, Arrays.copyOf(whole, length));
      Diagnosis verdict = soak.verdict();
      assertThat(verdict.naturalChecksumFailures()).isEqualTo(1);
      assertThat(verdict.notes()).noneMatch(note -> note.contains("Damaged"));
      if (length % 40 == 0) {
        assertThat(SoakPage.of(SoakLog.read(directory), verdict, ZoneOffset.UTC).html())
            .contains("→ n1: 1 checksum failure")
            .doesNotContain("NaN");
      }
    }
  }

  @Test
  void damagedLinesAreNotedAndOtherVersionsRefused() throws IOException {
    PretendSoak soak = soak(2, 1).run(3).finish();
    String text = Files.readString(fileOf(1));

    Files.writeString(fileOf(1), text.replaceFirst("\"rows\":\\[\\[0", "\"rows\":[[9"));
    assertThat(soak.verdict().notes()).singleElement().asString().contains("Damaged", "n1");

    Files.writeString(fileOf(1), text.replace("\"version\":1", "\"version\":2,\"new\":0"));
    assertThatThrownBy(soak::verdict).hasMessageContaining("records of version 2");

    Files.writeString(fileOf(1), text.replace("\"run\":\"run\"", "\"run\":\"other\""));
    assertThatThrownBy(soak::verdict).hasMessageContaining("more than one soak");
  }

  private PretendSoak soak(int hosts, int ranksEach) throws IOException {
    return new PretendSoak(directory, PretendSoak.hosts(hosts, ranksEach), false, "gm");
  }

  private Path fileOf(int rank) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.sorted().toList().get(rank);
    }
  }

  private static List<String> findings(PretendSoak soak) throws IOException {
    return soak.verdict().findings(100);
  }
}
