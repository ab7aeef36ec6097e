package io.drpml.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.drpml.cli.Drpml.Outcome;
import io.drpml.cli.launch.ExitStatus;
import io.drpml.cli.report.PretendSoak;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReportIT {
  private static final String MARKUP = "<img src=x onerror=\"document.title=1\">";

  @TempDir Path directory;

  @Test
  void theVerdictIsRightInTheCLocaleAndCarriesNoControlCharacters() throws Exception {
    record(List.of("n0", "n1", "nœud2", "n3\u001b[2J"));
    ProcessBuilder command = Drpml.command("report", directory.toString());
    command.environment().put("LC_ALL", "C");

    Outcome outcome = Drpml.run(command);

    assertThat(outcome.status()).isZero();
    assertThat(outcome.err()).isEmpty();
    assertThat(outcome.out())
        .contains("nœud2 → n3 [2J: 500 checksum failures in 50 MB")
        .containsOnlyOnce("→");
    assertThat(directory.resolve("report.html"))
        .content(StandardCharsets.UTF_8)
        .contains("nœud2 → n3");
  }

  @Test
  void jsonNamesThePath() throws Exception {
    record(PretendSoak.hosts(4, 1));

    JsonNode verdict = Drpml.run("report", "--json", directory.toString()).json();

    assertThat(verdict.get("natural_checksum_failures").asLong()).isEqualTo(500);
    assertThat(verdict.get("fragments_lost").asLong()).isEqualTo(500 + 12 * 100);
    assertThat(verdict.get("suspects")).hasSize(1);
    assertThat(verdict.at("/suspects/0/paths"))
        .hasToString(
            "[{\"sender\":\"n2\",\"receiver\":\"n3\",\"sender_rank\":2,\"receiver_rank\":3}]");
  }

  @Test
  void aRealSoakRecordsAnInjectedPartitionInItsOwnDirectionAndBlamesNoPath() throws Exception {
    Drpml.run(
        "soak",
        "-n",
        "2",
        "--duration",
        "1s",
        "--sizes",
        "small",
        "--faults",
        "0->1: partition",
        "--set",
        "peer.timeout=4s",
        "--out",
        directory.toString());

    Outcome report = Drpml.run("report", "--ended", directory.toString());

    assertThat(report.status()).isEqualTo(ExitStatus.LOST_PEER);
    assertThat(report.out())
        .contains("No suspect path.")
        .containsPattern("Cut by injected faults: .* rank 0 → .* rank 1\\.")
        .containsOnlyOnce("→");
  }

  @Test
  void aDirectoryWithoutRecordsIsBadUsage() throws Exception {
    Outcome outcome = Drpml.run("report", directory.toString());

    assertThat(outcome.status()).isEqualTo(ExitStatus.BAD_USAGE);
    assertThat(outcome.err()).contains("holds no records of a soak").hasLineCount(1);
    assertThat(directory).isEmptyDirectory();
  }

  @Tag("cluster")
  @ParameterizedTest
  @ValueSource(ints = {4, 256})
  void aBrowserDrawsTheFiguresAndShowsHostNamesAsText(int ranks, @TempDir Path scratch)
      throws Exception {
    List<String> hosts = new ArrayList<>(PretendSoak.hosts(ranks, 1));
    hosts.set(2, MARKUP);
    record(hosts);
    assertThat(Drpml.run("report", directory.toString()).status()).isZero();
    Path picture = scratch.resolve("page.png");

    String dom = chromium(scratch, "--dump-dom");
    chromium(scratch, "--screenshot=" + picture);

    assertThat(dom)
        .contains(
            "<title>drpml soak report</title>", "<li>&lt;img src=x onerror=", "&gt; → n3: 500")
        .contains(
            "Natural checksum failures",
            "Lost or damaged (%",
            "Latency",
            "Goodput",
            "Faults",
            "Memory")
        .doesNotContain("<img", "<script", "href=");
    BufferedImage image = ImageIO.read(picture.toFile());
    int[] pixels =
        image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth());
    assertThat(Arrays.stream(pixels).filter(rgb -> rgb == 0xffe8eef2).count())
        .as("pixels of clean cells")
        .isGreaterThan(30_000);
  }

  private void record(List<String> hosts) throws IOException {
    PretendSoak soak = new PretendSoak(directory, hosts, false, "gm");
    soak.wire(2, 3).natural = 100;
    soak.run(1, 5).finish();
  }

  private String chromium(Path profile, String action) throws Exception {
    ProcessBuilder command =
        new ProcessBuilder(
            "chromium",
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--user-data-dir=" + profile.resolve("profile"),
            "--window-size=1400,1200",
            action,
            directory.resolve("report.html").toUri().toString());
    if (System.getProperty("user.name").equals("root")) {
      command.command().add(1, "--no-sandbox");
    }
    Outcome outcome = Drpml.run(command);
    assertThat(outcome.status()).as(outcome.err()).isZero();
    return outcome.out();
  }
}
