package io.drpml.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import io.drpml.Setting;
import io.drpml.cli.launch.ExitStatus;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandsIT {
  private static final String HEAVY = "loss 20% corrupt 10% reorder 30% duplicate 10%";

  @ParameterizedTest
  @ValueSource(strings = {"gm", "tcp"})
  void aSoakPassesUnderHeavyFaultsThatReallyHappen(String transport) throws Exception {
    Drpml.Outcome outcome =
        Drpml.run(
            "soak",
            "-n",
            "4",
            "--duration",
            "1s",
            "--transport",
            transport,
            "--faults",
            HEAVY,
            "--json");

    JsonNode report = outcome.json();
    assertThat(report.get("ranks").asInt()).isEqualTo(4);
    assertThat(report.get("wrong").asLong()).isZero();
    assertThat(report.get("lost_ranks").toString()).isEqualTo("[]");
    assertThat(
            List.of(
                "/messages",
                "/bytes",
                "/retransmitted",
                "/checksum_failures",
                "/injected/dropped",
                "/injected/corrupted",
                "/injected/reordered",
                "/injected/duplicated"))
        .allMatch(field -> report.at(field).asLong() > 0);
    assertThat(outcome.err().lines())
        .isNotEmpty()
        .allMatch(line -> line.endsWith("resent; 0 wrong"));
  }

  @Test
  void aSoakEndsWithASummaryForPeople() throws Exception {
    Drpml.Outcome outcome = Drpml.run("soak", "-n", "2", "--duration", "0s", "--faults", "loss 5%");

    assertThat(outcome.status()).isZero();
    assertThat(outcome.out())
        .startsWith("Soak passed: 2 ranks over gm")
        .contains("asked 5.00%")
        .endsWith("  0 wrong\n");
  }

  @Test
  void aSoakOverADeadLinkEndsWithTheLostPeer() throws Exception {
    Drpml.Outcome outcome =
        Drpml.run("soak", "-n", "2", "--faults", "loss 100%", "--set", "peer.timeout=200ms");

    assertThat(outcome.status()).isEqualTo(ExitStatus.LOST_PEER);
    assertThat(outcome.err())
        .contains("has heard nothing from rank", "never answered", "PREFLIGHT");
    assertThat(outcome.out()).containsOnlyOnce("Soak FAILED");
  }

  @ParameterizedTest
  @CsvSource({"pingpong, mean_us p50_us p99_us", "stream, msgs_per_s mb_per_s"})
  void aBenchmarkReportsItsFields(String benchmark, String fields) throws Exception {
    JsonNode report =
        Drpml.run(
                "bench", benchmark, "--size", "1KiB", "--seconds", "0.2", "--warmup", "0", "--json")
            .json();

    assertThat(Splitter.on(' ').split(fields)).allMatch(field -> report.get(field).asDouble() > 0);
  }

  @Test
  void aRankThatEndsWithoutAWordIsLostAndAMisspeltVariableIsNamed() throws Exception {
    ProcessBuilder soak = Drpml.command("soak", "-n", "1", "--jvm-option=-Xnonsense");
    soak.environment().put("DRPML_FAULT", "loss 5%");

    Drpml.Outcome outcome = Drpml.run(soak);

    assertThat(outcome.status()).isEqualTo(ExitStatus.LOST_PEER);
    assertThat(outcome.err())
        .contains("DRPML_FAULT names no setting", "rank 0 ended with status 1");
  }

  @Test
  void theCompletionScriptCompletesACommandsOptions() throws Exception {
    String script =
        "source <(bin/drpml completion); COMP_WORDS=(drpml soak --pat); COMP_CWORD=2; COMP_LINE='drpml soak --pat'; _complete_drpml; echo $COMPREPLY";

    assertThat(Drpml.run(new ProcessBuilder("bash", "-c", script)).out()).isEqualTo("--pattern\n");
  }

  @Test
  void infoListsEverySetting() throws Exception {
    assertThat(Drpml.run("info", "--json").json().get("settings")).hasSameSizeAs(Setting.all());
  }

  @Test
  void theScriptWorksThroughALinkAndAProgramNeedsOnlyTheJarThatItNames(@TempDir Path elsewhere)
      throws Exception {
    Path link = Files.createSymbolicLink(elsewhere.resolve("drpml"), Drpml.SCRIPT);
    String jar =
        Drpml.run(new ProcessBuilder(link.toString(), "classpath").directory(elsewhere.toFile()))
            .out()
            .strip();

    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Drpml.Outcome withNoFlags =
        Drpml.run(new ProcessBuilder(java, "-cp", jar, "examples/Ring.java"));

    assertThat(withNoFlags.out()).isEqualTo("The ranks add up to 0\n");
  }
}
