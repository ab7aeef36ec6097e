package io.drpml.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.drpml.cli.Drpml.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import javax.tools.ToolProvider;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SweepIT {
  private static final String UNRULY =
      """
      import io.drpml.*;

      public class Unruly {
        public static void main(String[] arguments) {
          try (Job job = Job.join()) {
            System.out.print("result of no concern");
            job.world().barrier();
            switch (job.world().rank() == 0 ? arguments[0] : "") {
              case "throw" -> throw new IllegalStateException("<script>=1</script>");
              case "exit" -> System.exit(7);
              case "wait" -> job.world().recv(MessageBuffer.empty(), 1, 0);
              case "loop" -> { while (true) { java.util.concurrent.locks.LockSupport.park(); } }
              default -> {}
            }
            job.world().barrier();
          }
        }
      }
      """;

  /** Compiled once, since the compiler costs a sweep more than its runs do. */
  @TempDir static Path classes;

  @TempDir Path directory;

  @BeforeAll
  static void compile() throws IOException {
    Path source = Files.writeString(classes.resolve("Unruly.java"), UNRULY);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-cp", "target/drpml.jar", source.toString()))
        .isZero();
  }

  private ProcessBuilder sweepUnruly(String options, String how) {
    ProcessBuilder command =
        sweep(options + " --seeds 1 --threads 1 --jvm-option=-XX:TieredStopAtLevel=1");
    List<String> words = new ArrayList<>(command.command());
    Collections.addAll(words, "-cp", classes.toString(), "Unruly", how);
    return command.command(words);
  }

  private ProcessBuilder sweep(String arguments) {
    return Drpml.command(("sweep " + arguments).split(" ")).directory(directory.toFile());
  }

  private List<CSVRecord> rows(String out) throws IOException {
    return CSVParser.parse(
            Files.readString(directory.resolve(out + "/runs.csv")),
            CSVFormat.RFC4180.builder().setHeader().get())
        .getRecords();
  }

  @Test
  void aKilledSweepResumesAndEndsAsTheCommandInItsReportDoes() throws Exception {
    String arguments = "--vary loss=0%,5% --set messages=10 --seeds 15 --json --threads 1";
    Process first = sweep(arguments).start();
    Path csv = directory.resolve("results/runs.csv");
    while (first.isAlive() && !(Files.exists(csv) && Files.readAllLines(csv).size() > 2)) {
      Thread.sleep(5);
    }
    first.destroyForcibly().waitFor();

    JsonNode summary = Drpml.run(sweep(arguments)).json();

    assertThat(summary.get("resumed").asInt()).isBetween(2, 29);
    assertThat(summary.get("outcomes").get("ok").asInt()).isEqualTo(30);
    assertThat(directory.resolve("results/goodput.svg")).content().contains("ideal");
    String command = "--vary loss=0%,5% --set messages=10 --seeds 15 --out ";
    assertThat(Files.readString(directory.resolve("results/report.html")).replace("&#61;", "="))
        .contains("drpml sweep " + command + "results");
    Drpml.run(sweep(command + "again"));
    assertThat(directory.resolve("again/runs.csv")).hasSameTextualContentAs(csv);
  }

  @Test
  void everyWayInWhichAProgramFailsIsAnOutcome() throws Exception {
    Outcome outcome = Drpml.run(sweepUnruly("--vary how=throw,exit,wait,well", "{how}"));

    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(rows("results"))
        .extracting(row -> row.get("outcome"))
        .containsExactly("error", "exited", "deadlocked", "ok");
    assertThat(outcome.err()).contains("4/4");
    assertThat(directory.resolve("results/report.html"))
        .content()
        .contains("&lt;script&gt;")
        .doesNotContain("<script>");
  }

  @Test
  void aProgramThatNeverEndsIsStoppedAndTheSweepGoesOn() throws Exception {
    JsonNode summary =
        Drpml.run(sweepUnruly("--vary transport=sim,gm --time-limit 2s --json", "loop")).json();

    assertThat(summary.get("outcomes").get("time-limit").asInt()).isEqualTo(2);
  }

  @Test
  void realSocketsGiveTheSameColumns() throws Exception {
    Outcome outcome =
        Drpml.run(
            sweepUnruly(
                "--transport gm --vary workload=stream,program --set loss=5% --set warmup=0 --set messages=20",
                "exit"));

    assertThat(outcome.status()).as(outcome.err()).isZero();
    CSVRecord stream = rows("results").get(0);
    CSVRecord program = rows("results").get(1);
    assertThat(stream.toMap())
        .containsEntry("outcome", "ok")
        .containsEntry("clock", "wall")
        .containsEntry("damage_delivered", "0");
    assertThat(Double.parseDouble(stream.get("goodput_mb_per_s"))).isBetween(0.01, 1e5);
    assertThat(Long.parseLong(stream.get("loss_injected"))).isPositive();
    assertThat(program.toMap())
        .containsEntry("outcome", "exited")
        .containsEntry("detail", "Rank 0 ended with status 7.");
    assertThat(Long.parseLong(program.get("messages_sent"))).isPositive();
  }

  @Test
  void aMissingClassIsRefusedBeforeAnythingIsWritten() throws Exception {
    Outcome outcome = Drpml.run(sweep("--vary checksum=crc32c,my.Fletcher"));

    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("there is no class my.Fletcher").hasLineCount(1);
    assertThat(directory).isEmptyDirectory();
  }
}
