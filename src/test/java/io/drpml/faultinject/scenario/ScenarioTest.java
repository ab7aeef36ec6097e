package io.drpml.faultinject.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.faultinject.diagram.SequenceDiagram;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScenarioTest {
  private static final String TEXT =
      """
      drpml scenario 1
      ranks 2
      network latency 50us rate 1gbit queue 65536 mtu 1464
      set eager_limit 0
      send 0->1 8192 sync late after 30us
      drop 0->1 vfrag 1 fragment 2
      damage-payload 0->1 vfrag 1 fragment 2 attempt 2
      delay 1->0 ack 1 for 200us
      """;

  @Test
  void aScenarioMeansTheSameHoweverItIsTyped() {
    String typed =
        "\uFEFF# a note\r\n\r\n"
            + TEXT.toUpperCase(Locale.ROOT)
                .replace("->", " -> ")
                .replace("8192", "8 KiB")
                .replace("LIMIT 0", "LIMIT=0")
                .replace(" ", " \t")
                .replace("\n", " # why\r\n");

    assertThat(Scenario.parse(typed)).isEqualTo(Scenario.parse(TEXT)).hasToString(TEXT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "scenario 1 | scenario 2 | line 1: the format is version 2",
        "drpml scenario 1 | loss 5% | line 1: a scenario starts with",
        "ranks 2 | ranks 0 | line 2: a scenario has from 1 to 4096 ranks",
        "ranks 2 | # | line 5: 'ranks N' must come before 'send'",
        "mtu 1464 | mtu 100 | line 3: an mtu of 100 is less than",
        "1gbit | 1gb | line 3: '1gb' is not a speed",
        "eager_limit 0 | eager 0 | line 4: Unknown setting 'eager'",
        "eager_limit 0 | faults x | line 4: a scenario gives its faults on lines of their own",
        "send 0->1 | send 0->2 | line 5: the link 0->2 is not among ranks 0 to 1",
        "8192 | 5GiB | line 5: a message has from 0 bytes to 4 MiB",
        "sync | synch | line 5: 'synch' is not sync, late or after. Did you mean 'sync'?",
        "drop | lose | line 6: 'lose' is not ranks, seed, network, set or send, nor one of the faults drop,",
        "drop 0->1 | drop 1->1 | line 6: what a rank sends itself crosses no link",
        "attempt 2 | attempt 1 | line 7: the frame 0->1 vfrag 1 fragment 2 has a fault already",
        "attempt 2 | attempt 2 twice | line 7: 'twice' does not belong here",
        "for 200us | # | line 8: 'delay' needs a time",
      })
  void aMistakeGetsItsLineAndItsCause(String right, String wrong, String message) {
    assertThatThrownBy(() -> Scenario.parse(TEXT.replace(right, wrong)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith(message);
  }

  @Test
  void aDrawnRunRepeatsFromItsText() {
    for (long seed = 1; seed <= 40; seed++) {
      Trial drawn = Generator.tryMessages(seed);

      assertThat(Scenario.parse(drawn.scenario().toString()).run().digest())
          .isEqualTo(drawn.digest());
    }
    assertThat(Generator.tryMessages(1).digest()).isNotEqualTo(Generator.tryMessages(2).digest());
  }

  @Test
  void removingAFaultDoesNotMoveTheOthers() {
    Scenario all = Scenario.parse(TEXT + "drop 0->1 vfrag 0\ndrop 0->1 vfrag 1 fragment 4\n");
    Scenario fewer = Scenario.parse(TEXT + "drop 0->1 vfrag 1 fragment 4\n");

    assertThat(Stream.of(all, fewer))
        .allSatisfy(
            scenario ->
                assertThat(
                        scenario.run().trace().flights().stream()
                            .filter(flight -> flight.isResend() && flight.address().number() == 1)
                            .map(flight -> flight.address().fragment()))
                    .containsExactlyInAnyOrder(2, 2, 4));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "drop 0->1 vfrag 0 | resent as probe",
        "damage-header 0->1 vfrag 0 | header checksum failures",
        "damage-payload 0->1 vfrag 0 | resent after nack",
        "truncate 0->1 vfrag 0 | fault: truncate",
        "duplicate 0->1 vfrag 0 for 1us | duplicates received",
        "delay 0->1 vfrag 0 for 20ms | resent as probe",
        "partition 0->1 vfrag 0 for 20s | fragment sent four times",
        "pause 0->1 vfrag 0 for 1s | duplicates received",
        "narrow 0->1 vfrag 0 for 1s | fragment sliced",
        "crash 1->0 ack 1 | fault: crash"
      })
  void eachFaultLeavesItsMarkAndIsSurvived(String fault, String mark) {
    Trial trial =
        Scenario.parse(
                "drpml scenario 1\nranks 2\nsend 0->1 100\nsend 0->1 5000 after 100ms\n" + fault)
            .run();

    trial.assertPassed();
    assertThat(trial.reached()).contains(mark);
  }

  @Test
  void aPartitionPastThePeerTimeoutFails() {
    assertThat(
            Scenario.parse(
                    "drpml scenario 1\nranks 2\nsend 0->1 100\npartition 0->1 vfrag 0 for 1m")
                .run()
                .verdict())
        .startsWith("Message 0 (0->1) failed");
  }

  @Test
  void theDiagramShowsFramesFaultsAndResends() throws Exception {
    assertThat(textOf(SequenceDiagram.svg(Scenario.parse(TEXT).run())))
        .contains(
            "RNDV vfrag 0",
            "FRAG vfrag 1 fragments 0–1",
            "drop",
            "fragment 2, attempt 2",
            "damage-payload",
            "NACK",
            "delay 200us",
            "recv #0 ends");
  }

  @Test
  void aProgramsWordsStayTextInTheDiagram() throws Exception {
    Trial trial =
        Scenario.ofRanks(1)
            .run(
                world -> {
                  throw new Exception("</text><script>&\u0001");
                });

    assertThat(textOf(SequenceDiagram.svg(trial))).contains("</text><script>&");
  }

  private static String textOf(String svg) throws Exception {
    return DocumentBuilderFactory.newInstance()
        .newDocumentBuilder()
        .parse(new ByteArrayInputStream(svg.getBytes(UTF_8)))
        .getDocumentElement()
        .getTextContent();
  }

  @Test
  void aClassKeepsItsLetterCase() {
    assertThat(Scenario.parse(TEXT + "SET Checksum com.example.MySum").settings())
        .containsEntry("checksum", "com.example.MySum");
    assertThat(Scenario.parse(TEXT + "set recovery Go-Back-N").run().digest())
        .isEqualTo(Scenario.parse(TEXT + "set recovery go-back-n").run().digest());
  }

  @Test
  void aProgramsScenarioDoesNotPassWithoutItsProgram() {
    assertThatThrownBy(Scenario.ofRanks(2)::run).hasMessageContaining("needs its program");
  }

  @Test
  void aSecondFaultForAFrameIsLeftOutSoThatTheTextCanBeRead() {
    Scenario scenario = Scenario.parse(TEXT);
    Fault fault = scenario.faults().get(0);

    assertThat(Scenario.parse(scenario.withFaults(List.of(fault, fault)).toString()).faults())
        .containsExactly(fault);
  }

  @Test
  void aSlowNetworkIsNotTakenForALackOfProgress() {
    Scenario.parse("drpml scenario 1\nranks 2\nnetwork rate 10kbit\nsend 0->1 60000")
        .run()
        .assertPassed();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, '\f', '\r', 0x85, 0x2028, 0xD800})
  void whateverAFailureSaysStaysAComment(int character, @TempDir Path directory)
      throws IOException {
    Scenario scenario = Scenario.ofRanks(2);
    Path file = directory.resolve("saved.scenario");

    scenario.save(file, "expected" + (char) character + "ranks 3");

    assertThat(Files.readString(file)).doesNotContain("\0");
    assertThat(Scenario.parse(Files.readString(file))).isEqualTo(scenario);
  }

  @Test
  void aShortNarrowingDoesNotEndALongerOne() {
    Trial trial =
        Scenario.parse(
"""
drpml scenario 1
ranks 2
send 0->1 8
send 0->1 8 after 1ms
send 0->1 1300 after 1ms
narrow 0->1 vfrag 0 for 1s
narrow 0->1 vfrag 1 for 1us
""")
            .run();

    trial.assertPassed();
    assertThat(trial.scenario().faults()).hasSize(2);
    assertThat(trial.reached()).contains("fragment sliced");
  }
}
