package io.drpml.cli.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.drpml.cli.page.Axis;
import io.drpml.cli.page.LinePlot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultsTest {
  private static final Experiment EXPERIMENT =
      ExperimentTest.varying(3, Map.of("seed", "-1"), "loss=1%,0%,50%");

  @TempDir Path directory;

  private Results open(Experiment experiment) throws IOException {
    return Results.open(directory, new Manifest(Manifest.FORMAT, "1.0", "", experiment));
  }

  private static Row row(int run, String detail, double goodput) {
    return Row.of(
        "1.0",
        EXPERIMENT.runs().get(run),
        new Result(RunOutcome.OK, detail, Map.of(Result.GOODPUT, goodput)));
  }

  @Test
  void aLineThatWasCutShortIsRunAgainAndTheOthersAreKept() throws IOException {
    try (Results results = open(EXPERIMENT)) {
      results.add(row(4, "one, \"two\"\nthree", 1));
      results.add(row(0, "", 1));
    }
    Path csv = directory.resolve("runs.csv");
    Files.writeString(csv, Files.readString(csv).stripTrailing());

    try (Results results = open(EXPERIMENT.withSeeds(5))) {
      assertThat(results.rows()).containsExactly(row(4, "one, \"two\"\nthree", 1));
    }
    assertThat(Files.readAllLines(csv)).hasSize(2);
  }

  @Test
  void aDirectoryThatHoldsAnythingElseIsRefusedAndLeftAsItWas() throws IOException {
    Path csv = Files.writeString(directory.resolve("runs.csv"), "mine\n");
    assertThatThrownBy(() -> open(EXPERIMENT)).hasMessageContaining("not a sweep's");
    Files.delete(csv);
    try (Results results = open(EXPERIMENT)) {
      results.add(row(0, "", 1));
    }
    String before = Files.readString(csv);

    assertThatThrownBy(() -> open(ExperimentTest.varying(3, Map.of("seed", "-1"), "loss=1%,0%,5%")))
        .hasMessageContainingAll("different experiment", "--vary loss=1%,0%,50%");
    assertThatThrownBy(() -> open(EXPERIMENT.withSeeds(2)))
        .hasMessageContaining("different experiment");
    assertThatThrownBy(
            () -> Results.open(directory, new Manifest(Manifest.FORMAT, "1.1", "", EXPERIMENT)))
        .hasMessageContaining("drpml 1.0");
    assertThatThrownBy(
            () ->
                Results.open(
                    directory, new Manifest(Manifest.FORMAT, "1.0", "other code", EXPERIMENT)))
        .hasMessageContaining("was changed");
    assertThat(csv).hasContent(before);

    Files.writeString(csv, before + "1,2\n");
    assertThatThrownBy(() -> open(EXPERIMENT)).hasMessageContaining("Line 3");
    Files.writeString(directory.resolve("sweep.json"), "{\"format\":2,\"new\":1}");
    assertThatThrownBy(() -> open(EXPERIMENT)).hasMessageContaining("has format 2");
  }

  @Test
  void anInterruptedRunsTraceMakesRoomAndAnotherSweepsIsRefused(@TempDir Path traces)
      throws IOException {
    Experiment traced = ExperimentTest.varying(1, Map.of("trace", traces.toString()), "loss=0%,1%");
    try (Results results = open(traced)) {
      for (String run : List.of("run-0", "run-1")) {
        Files.writeString(Files.createDirectory(traces.resolve(run)).resolve("rank-0.jsonl"), run);
      }
      results.add(Row.of("1.0", traced.runs().get(0), Result.unmeasured(RunOutcome.OK, "")));
    }

    open(traced).close();

    assertThat(traces.resolve("run-0/rank-0.jsonl")).exists();
    assertThat(traces.resolve("run-1")).doesNotExist();
    assertThat(traces).isDirectoryRecursivelyContaining("glob:**/interrupted-1-*/rank-0.jsonl");
    Path other = directory.resolve("other");
    assertThatThrownBy(() -> Results.open(other, new Manifest(Manifest.FORMAT, "1.0", "", traced)))
        .hasMessageContaining("run-0 is another sweep's trace");
    assertThat(other).doesNotExist();
  }

  @Test
  void textThatLooksLikeAFormulaStaysTextAndNumbersStayNumbers() {
    for (String text : List.of("=1+1", "+A1", "-1+2", "@SUM(A1)", " =1")) {
      assertThat(row(0, text, 1).text("detail")).isEqualTo("'" + text);
    }
    assertThat(row(0, "", 1).text("seed")).isEqualTo("-1");
    assertThat(row(0, "", 12_345_678_901.0).text(Result.GOODPUT)).isEqualTo("12345678901");
  }

  @Test
  void aPlotShowsStudentsIntervalsInTheOrderOfItsAxisAndTheIdeal() {
    Statistics statistics =
        new Statistics(
            EXPERIMENT, Stream.of(row(0, "", 1), row(3, "", 2), row(6, "", 3), row(1, "", 7)));

    LinePlot plot = new Plots(EXPERIMENT.varied(), statistics).of(Measure.GOODPUT, List.of());

    List<LinePlot.Point> points = plot.series().get(0).points();
    assertThat(points).extracting(LinePlot.Point::y).containsExactly(7.0, 2.0, Double.NaN);
    // t is 4.303 for two degrees of freedom, and the sample's deviation is 1.
    assertThat(points.get(1).high()).isCloseTo(2 + 4.303 / Math.sqrt(3), within(0.001));
    assertThat(plot.series().get(1).name()).isEqualTo("ideal");
    assertThat(plot.svg())
        .contains("Goodput (MB/s)", "logarithmic but for 0")
        .doesNotContain("NaN");
  }

  @Test
  void quantitiesAreSpacedByValueAndOtherValuesAreCategories() {
    assertThat(Scale.of(Varied.parse("size=512,1KiB")).marks())
        .extracting(Axis.Mark::at)
        .containsExactly(512.0, 1024.0);
    assertThat(Scale.of(Varied.parse("delay=0,1us,1ms")).marks())
        .extracting(Axis.Mark::at)
        .containsExactly(2.0, 3.0, 6.0);
    assertThat(Scale.of(Varied.parse("checksum=none,crc32c")).categorical()).isTrue();
  }
}
