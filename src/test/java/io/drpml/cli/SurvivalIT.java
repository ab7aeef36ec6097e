package io.drpml.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.drpml.cli.launch.ExitStatus;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real processes that are killed, stopped and signalled. */
class SurvivalIT {
  @TempDir Path directory;

  private Process launcher;

  @AfterEach
  void stopAll() {
    launcher.descendants().forEach(ProcessHandle::destroyForcibly);
    launcher.destroyForcibly();
  }

  @ParameterizedTest
  @CsvSource({"gm, 0", "tcp, 2"})
  void aSoakGoesOnWithoutAKilledRankAndReportsIt(String transport, int victim) throws Exception {
    startSoak(
        "--transport",
        transport,
        "--set",
        "peer.timeout=1h",
        "--out",
        directory.resolve("out").toString());

    rank(victim).destroyForcibly();
    awaitLog(
        log ->
            log.split("LOST", -1).length == 3
                && log.substring(log.lastIndexOf("LOST")).split("verified", -1).length > 2);
    launcher.destroy();

    assertThat(launcher.waitFor()).isEqualTo(ExitStatus.LOST_PEER);
    assertThat(summary().get("lost_ranks").toString()).isEqualTo("[" + victim + "]");
    assertThat(summary().get("wrong").asLong()).isZero();
    assertThat(log()).containsPattern("rank " + victim + " \\(.+\\) has gone");
    Drpml.Outcome report = Drpml.run("report", directory.resolve("out").toString());
    assertThat(report.status()).isEqualTo(ExitStatus.LOST_PEER);
    assertThat(report.out()).contains("rank " + victim);
  }

  @Test
  void aStoppedRankIsWaitedForAndASignalAsksEachRankWhatItWaitsFor() throws Exception {
    startSoak();

    signal("STOP", rank(1).pid());
    while (!log()
        .matches(
            "(?s).*Rank 0 is waiting:.*rail gm to 127.0.0.1:\\d+: \\w+, last answered \\d{4,} ms ago.*")) {
      signal("USR1", launcher.pid());
      Thread.sleep(300);
    }
    signal("CONT", rank(1).pid());
    launcher.destroy();

    assertThat(launcher.waitFor()).as(log()).isZero();
    assertThat(summary().get("lost_ranks")).isEmpty();
    assertThat(summary().get("messages").asLong()).isPositive();
  }

  @Test
  void ranksThatAreCutOffAndLeaveEarlyNeitherEndTheSoakNorSpeakForIt() throws Exception {
    start(
        "soak",
        "-n",
        "4",
        "--duration",
        "10m",
        "--sizes",
        "small",
        "--rate",
        "1MB/s",
        "--json",
        "--set",
        "peer.timeout=3s",
        "--faults",
        "2<->*: partition; 3<->*: partition");
    awaitLog(log -> log.split("LOST", -1).length > 10 && launcher.children().count() == 2);

    launcher.destroy();

    assertThat(launcher.waitFor()).isEqualTo(ExitStatus.LOST_PEER);
    assertThat(summary().get("lost_ranks").toString()).isEqualTo("[2,3]");
    assertThat(summary().get("messages").asLong()).isPositive();
  }

  @Test
  void aSignalForStatusHarmsNoRankThatIsStillStarting() throws Exception {
    start("soak", "-n", "3", "--duration", "0s", "--json");
    while (launcher
            .children()
            .filter(child -> child.info().commandLine().orElse("").contains("RankMain"))
            .count()
        < 3) {
      Thread.onSpinWait();
    }

    signal("USR1", launcher.pid());

    assertThat(launcher.waitFor()).as(log()).isZero();
    assertThat(log()).contains("Rank 2 ");
  }

  @Test
  void runCanKeepTheSurvivorsWhoAreToldOfTheLoss() throws Exception {
    Path program =
        Files.writeString(
            directory.resolve("Survivor.java"),
            """
        import io.drpml.*;
        class Survivor {
          public static void main(String[] args) {
            try (Job job = Job.join()) {
              var lost = new java.util.concurrent.CompletableFuture<RankFailure>();
              job.onFailure(lost::complete);
              Communicator world = job.world();
              if (world.rank() == 2) {
                world.recv(MessageBuffer.empty(), 0, 0);
                world.recv(MessageBuffer.empty(), 1, 0);
                Runtime.getRuntime().halt(7);
              }
              world.isend(MessageBuffer.empty(), 2, 0);
              int gone = lost.join().rank();
              world.sendRecv(MessageBuffer.empty(), 1 - world.rank(), 0, MessageBuffer.empty(), 1 - world.rank(), 0);
              System.out.println("without " + gone);
            } catch (PeerFailedException unacknowledged) {
              System.err.println(unacknowledged);
            }
          }
        }
        """);

    start("run", "-n", "3", "--keep-survivors", "--set", "peer.timeout=1h", program.toString());

    assertThat(launcher.waitFor()).isEqualTo(7);
    assertThat(directory.resolve("stdout")).as(log()).hasContent("without 2\nwithout 2\n");
  }

  private void startSoak(String... options) throws Exception {
    start(
        Stream.concat(
                Stream.of("soak", "-n", "3", "--duration", "10m", "--rate", "20MB/s", "--json"),
                Stream.of(options))
            .toArray(String[]::new));
    awaitLog(log -> log.matches("(?s).* s +[1-9][\\d,]* messages.*"));
  }

  private void start(String... arguments) throws IOException {
    launcher =
        Drpml.command(arguments)
            .redirectOutput(directory.resolve("stdout").toFile())
            .redirectError(directory.resolve("stderr").toFile())
            .start();
  }

  private ProcessHandle rank(int number) throws IOException {
    for (ProcessHandle child : launcher.children().toList()) {
      Path environment = Path.of("/proc/" + child.pid() + "/environ");
      if (child.info().command().orElse("").endsWith("java")
          && Files.readString(environment, StandardCharsets.ISO_8859_1)
              .contains("DRPML_RANK=" + number + "\0")) {
        return child;
      }
    }
    throw new AssertionError("no rank " + number);
  }

  private void awaitLog(Predicate<String> condition) throws Exception {
    while (!condition.test(log())) {
      assertThat(launcher.isAlive()).as(log()).isTrue();
      Thread.sleep(50);
    }
  }

  private String log() throws IOException {
    return Files.readString(directory.resolve("stderr"));
  }

  private JsonNode summary() throws IOException {
    assertThat(Files.readString(directory.resolve("stdout"))).hasLineCount(1);
    return new ObjectMapper().readTree(directory.resolve("stdout").toFile());
  }

  private static void signal(String name, long pid) throws Exception {
    assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid).start().waitFor())
        .isZero();
  }
}
