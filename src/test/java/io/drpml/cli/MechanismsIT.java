package io.drpml.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MechanismsIT {
  @TempDir static Path directory;
  private static String jar;

  @BeforeAll
  static void buildTheExamplesIntoAJar() throws Exception {
    jar = directory.resolve("mine.jar").toString();
    String classes = directory.resolve("classes").toString();
    runTool(
        "javac",
        "-cp",
        Drpml.run("classpath").out().strip(),
        "-d",
        classes,
        "examples/mechanisms/Fletcher.java",
        "examples/mechanisms/ThreeLater.java");
    runTool("jar", "cf", jar, "-C", classes, ".");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gm", "sim"})
  void aResearchersOwnMechanismsCarryAJob(String transport) throws Exception {
    Path trace = directory.resolve(transport);

    Drpml.Outcome outcome =
        Drpml.run(
            "run",
            "--transport",
            transport,
            "-cp",
            jar,
            "--set",
            "checksum=Fletcher",
            "--set",
            "recovery=ThreeLater",
            "--set",
            "trace=" + trace,
            "--faults",
            "loss 10% corrupt 10% payload",
            "examples/Halo.java");

    assertThat(outcome).isEqualTo(Drpml.run("run", "--transport", "sim", "examples/Halo.java"));
    // The default policy would have repeated these short tails as probes.
    assertThat(Files.readString(trace.resolve("rank-0.jsonl")))
        .contains("bad_payload", "\"cause\":\"gap\"")
        .doesNotContain("\"cause\":\"probe\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gm", "sim"})
  void aMissingClassIsRefusedInOneLine(String transport) throws Exception {
    Drpml.Outcome outcome =
        Drpml.run("run", "--transport", transport, "--set", "checksum=CRC32", "examples/Ring.java");

    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("no class CRC32", "'crc32c'").doesNotContain("\tat ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gm", "sim"})
  void ranksThatDisagreeSayWhy(String transport) throws Exception {
    Path program =
        Files.writeString(
            directory.resolve("Odd.java"),
            """
        import io.drpml.*;
        import java.io.File;
        public class Odd {
          public static void main(String[] args) throws Exception {
            String recovery = new File(args[0]).createNewFile() ? "timer" : "go-back-n";
            try (Job job = Job.join(Settings.defaults().with("recovery", recovery))) {
              job.world().barrier();
            }
          }
        }
        """);

    Drpml.Outcome outcome =
        Drpml.run(
            "run",
            "--transport",
            transport,
            program.toString(),
            directory.resolve("first-" + transport).toString());

    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err())
        .contains("has recovery=", "timer", "go-back-n", "All ranks must agree on it.");
  }

  private static void runTool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
