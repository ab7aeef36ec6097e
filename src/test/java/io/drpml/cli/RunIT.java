package io.drpml.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunIT {
  private static final String FAULTS = "loss 10% corrupt 5% reorder 20% duplicate 5%";

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({"Ring, gm, The ranks add up to 3", "Workers, tcp, 9592 primes below 100000"})
  void anExampleGivesItsAnswerAndNothingElse(String example, String transport, String answer)
      throws Exception {
    assertThat(
            Drpml.run(
                "run",
                "-n",
                "3",
                "--transport",
                transport,
                "--faults",
                FAULTS,
                "examples/" + example + ".java"))
        .isEqualTo(new Drpml.Outcome(0, answer + "\n", ""));
  }

  @Test
  void theHaloExampleGivesTheSameBitsWithAndWithoutFaults() throws Exception {
    Drpml.Outcome clean = Drpml.run("run", "-n", "3", "examples/Halo.java");

    assertThat(clean.out()).startsWith("Heat by rank: [");
    assertThat(Drpml.run("run", "-n", "3", "--faults", FAULTS, "examples/Halo.java"))
        .isEqualTo(clean);
  }

  @Test
  void argumentsAndInputPassThroughUnchanged() throws Exception {
    String echo =
        program(
            "System.out.write(System.in.readAllBytes()); if (world.rank() == 0) System.out.print(String.join(\"|\", args));");
    Path input = Files.writeString(directory.resolve("input"), "typed\r\n");

    Drpml.Outcome outcome =
        Drpml.run(
            Drpml.command("run", echo, "-n", "a b", "--help", "@x", "$HOME")
                .redirectInput(input.toFile()));

    assertThat(outcome).isEqualTo(new Drpml.Outcome(0, "typed\r\n-n|a b|--help|@x|$HOME", ""));
  }

  @Test
  void aRankThatFailsStopsTheJobWithItsStatus() throws Exception {
    Drpml.Outcome outcome =
        Drpml.run(
            "run", program("if (world.rank() == 1) System.exit(1); Thread.sleep(1_000_000);"));

    assertThat(outcome)
        .isEqualTo(
            new Drpml.Outcome(
                1, "", "drpml: rank 1 ended with status 1, so the job was stopped.\n"));
  }

  @Test
  void aRanksChildrenEndWithIt() throws Exception {
    Drpml.Outcome outcome =
        Drpml.run(
            "run",
            "-n",
            "1",
            program("System.out.print(new ProcessBuilder(\"sleep\", \"100\").start().pid());"));

    assertThat(
            ProcessHandle.of(Long.parseLong(outcome.out()))
                .flatMap(child -> child.info().command()))
        .isEmpty();
  }

  @Test
  void gmWorksWhereNativeCodeCannotBeLoaded() throws Exception {
    Drpml.Outcome outcome =
        Drpml.run(
            "run",
            "--jvm-option=-Djna.nounpack=true",
            "--jvm-option=-Djna.nosys=true",
            "examples/Ring.java");

    assertThat(outcome.out()).isEqualTo("The ranks add up to 1\n");
    assertThat(outcome.err()).contains("GM runs without offload");
  }

  @Test
  void aRankOutOfRangeGetsOneLineWithItsPlace() throws Exception {
    Drpml.Outcome outcome =
        Drpml.run("run", "-n", "1", program("world.send(MessageBuffer.empty(), 7, 0);"));

    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err())
        .isEqualTo(
            "drpml: rank 0 (Program.java:7): destination rank 7 is out of range: it must be from 0 to 0\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gm", "sim"})
  void anErrorOfPackageMpiGetsOneLineTooUnlessTheProgramCausedIt(String transport)
      throws Exception {
    Path program =
        Files.writeString(
            directory.resolve("Program.java"),
            """
            import mpi.*;
            class Program {
              public static void main(String[] args) {
                MPI.Init(args);
                if (args.length > 0) throw new MPIException(new ArithmeticException("mine"));
                MPI.COMM_WORLD.send(new int[1], 1, MPI.INT, 7, 0);
              }
            }
            """);

    Drpml.Outcome ours = Drpml.run("run", "-n", "1", "--transport", transport, program.toString());
    Drpml.Outcome theirs =
        Drpml.run("run", "-n", "1", "--transport", transport, program.toString(), "own");

    assertThat(ours.status()).isEqualTo(1);
    assertThat(ours.err())
        .startsWith("drpml: rank 0 (Program.java:6): ")
        .contains("7 is")
        .hasLineCount(1);
    assertThat(theirs.err()).contains("Caused by: java.lang.ArithmeticException: mine");
  }

  @Test
  void aMissingClassIsSaidOnce() throws Exception {
    assertThat(Drpml.run("run", "-n", "3", "NoSuch"))
        .isEqualTo(
            new Drpml.Outcome(
                2,
                "",
                "drpml: There is no class NoSuch on the class path; give its place with -cp\n"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLauncherThatIsStoppedOrKilledLeavesNoRankAndNoFileBehind(boolean forcibly)
      throws Exception {
    String waits =
        program(
            "System.out.println(System.getenv(\"DRPML_DIRECTORY\")); world.recv(MessageBuffer.empty(), 1 - world.rank(), 0);");
    Process launcher = Drpml.command("run", waits).start();
    BufferedReader lines = launcher.inputReader();
    Path jobDirectory = Path.of(lines.readLine());
    assertThat(lines.readLine()).isEqualTo(jobDirectory.toString());
    List<ProcessHandle> ranks = launcher.children().toList();

    assertThat(forcibly ? launcher.toHandle().destroyForcibly() : launcher.toHandle().destroy())
        .isTrue();

    launcher.waitFor();
    // A process that has ended has no command line, also while nothing has reaped it.
    while (ranks.stream().anyMatch(rank -> rank.info().command().isPresent())) {
      Thread.sleep(20);
    }
    assertThat(ranks).hasSize(2);
    assertThat(jobDirectory).doesNotExist();
  }

  private String program(String body) throws IOException {
    String source =
        """
        package some.where;
        import io.drpml.*;
        class Program {
          public static void main(String[] args) throws Exception {
            try (Job job = Job.join()) {
              Communicator world = job.world();
              %s
              System.out.flush();
            }
          }
        }
        """
            .formatted(body);
    return Files.writeString(directory.resolve("Program.java"), source).toString();
  }
}
