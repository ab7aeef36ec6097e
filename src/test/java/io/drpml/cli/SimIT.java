package io.drpml.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.drpml.cli.Drpml.Outcome;
import io.drpml.faultinject.scenario.Action;
import io.drpml.faultinject.scenario.Fault;
import io.drpml.faultinject.scenario.Scenario;
import io.drpml.faultinject.scenario.Send;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimIT {
  private static final String PROGRAM =
      """
      import io.drpml.*;
      public class Program {
        static int runs;
        public static void main(String[] args) throws Exception {
          try (Job job = Job.join()) {
            Communicator world = job.world();
            System.out.println("runs " + ++runs);
            world.barrier();
            switch (args[0]) {
              case "deadlock" -> world.recv(MessageBuffer.empty(), 1 - world.rank(), 0);
              case "abort" -> job.abort(42);
              case "exit" -> System.exit(7);
              case "throw" -> throw new ArithmeticException("mine");
              default -> {}
            }
          }
          System.out.println("done");
          System.exit(0);
        }
      }
      """;

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "deadlock, 3, rank 1 (Program.java:10) waits for",
    "abort, 42, aborted the job with status 42",
    "exit, 7, with status 7",
    "throw, 1, ArithmeticException: mine"
  })
  void aSimulatedRunEndsAsRealRanksWould(String how, int status, String message) throws Exception {
    Outcome outcome = runProgram(how);

    assertThat(outcome.status()).isEqualTo(status);
    assertThat(outcome.err()).contains(message);
  }

  @Test
  void sleepAndTheJdksClocksRunInVirtualTime() throws Exception {
    Path program =
        Files.writeString(
            directory.resolve("Sleeper.java"),
            """
        class Sleeper {
          public static void main(String[] args) throws Exception {
            long start = System.nanoTime();
            Thread.sleep(600_000);
            System.out.print((System.nanoTime() - start) / 1_000_000_000 + " " + System.currentTimeMillis() / 1000);
          }
        }
        """);

    assertThat(Drpml.run("run", "--transport", "sim", "-n", "1", program.toString()))
        .isEqualTo(new Drpml.Outcome(0, "600 600", ""));
  }

  @Test
  void eachRankHasItsOwnStaticsAndItsOwnExit() throws Exception {
    assertThat(runProgram("end")).isEqualTo(new Outcome(0, "runs 1\nruns 1\ndone\ndone\n", ""));
  }

  @Test
  void theDigestDoesNotDependOnTheThreads() throws Exception {
    JsonNode one = Drpml.run("sim", "--seeds", "1..20", "--threads", "1", "--json").json();
    JsonNode three = Drpml.run("sim", "--seeds", "1..20", "--threads", "3", "--json").json();

    assertThat(one.get("runs").asInt()).isEqualTo(20);
    assertThat(one.get("failures").asInt()).isZero();
    assertThat(one.get("digest")).isEqualTo(three.get("digest"));
  }

  @Test
  void theFlawOfTwoPhaseCommitIsFoundShrunkAndDrawn() throws Exception {
    Outcome search =
        Drpml.run(
            "sim",
            "--seeds",
            "1..100",
            "--crashes",
            "--out",
            directory.toString(),
            "--json",
            "examples/TwoPhaseCommit.java");
    String file = new ObjectMapper().readTree(search.out()).get("saved").get(0).asText();
    Path diagram = directory.resolve("picture.svg");

    Outcome replay =
        Drpml.run("replay", file, "examples/TwoPhaseCommit.java", "--diagram", diagram.toString());

    assertThat(List.of(search.status(), replay.status())).containsOnly(1);
    assertThat(Scenario.parse(Files.readString(Path.of(file))).faults())
        .map(Fault::action)
        .containsExactly(Action.CRASH);
    assertThat(replay.out()).contains("FAILED", "1 of 1 faults struck");
    assertThat(diagram).content(UTF_8).contains("crashes");
  }

  @Test
  void aScenarioMayBeLongerThanACommandLine() throws Exception {
    Scenario scenario =
        Scenario.ofRanks(2)
            .withSends(Collections.nCopies(15_000, new Send(0, 1, 1, false, false, Duration.ZERO)));
    Path file = Files.writeString(directory.resolve("long.scenario"), scenario.toString());

    assertThat(Files.size(file)).isGreaterThan(128 << 10);
    assertThat(Drpml.run("replay", "--json", file.toString()).json().get("passed").asBoolean())
        .isTrue();
  }

  @Test
  void aSearchHasTheGivenNetworkAndSettingsAndItsAdviceCanBePasted() throws Exception {
    Files.writeString(
        directory.resolve("Hasty.java"),
        """
        import io.drpml.*;
        class Hasty {
          public static void main(String[] args) {
            try (Job job = Job.join()) {
              job.world().barrier();
              if (job.now().toMillis() >= 900 && job.settings().get(Setting.EAGER_LIMIT) == 77) job.abort(9);
            }
          }
        }
        """);

    Outcome outcome =
        Drpml.runScript(
            directory,
            """
            cd "$WORK"
            drpml() { "$DRPML" "$@"; }
            drpml sim --seeds 1 --network "latency 900ms" --set eager_limit=77 --out "my failures" Hasty.java > said || true
            eval "$(sed -n 's/^To see it again: //p' said)"
            """);

    assertThat(directory.resolve("my failures/seed-1.scenario"))
        .content(UTF_8)
        .contains("network latency 900ms", "set eager_limit 77");
    assertThat(outcome.out()).contains("FAILED", "status 9");
  }

  private Outcome runProgram(String how) throws Exception {
    return Drpml.run(
        "run",
        "--transport",
        "sim",
        Files.writeString(directory.resolve("Program.java"), PROGRAM).toString(),
        how);
  }
}
