package io.drpml.cli.sweep;

import com.google.common.collect.Lists;
import io.drpml.cli.page.LinePlot;
import io.drpml.cli.page.Page;
import io.drpml.cli.page.Page.Section;
import io.drpml.cli.page.Text;
import io.drpml.cli.page.WholeFile;
import io.drpml.faultinject.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Writes report.html, and each of its plots as an SVG file. */
record SweepPage(Experiment experiment, String version, Statistics statistics) {
  private static final String IDEAL =
      "The dashed ideal is a protocol with no headers and no waits: the link's rate, less what damaged frames take of it, and in a ping-pong its latency. An injected loss takes nothing, since it strikes before the link. Where the rate is unknown, the line's best result stands in for it.";

  void write(Path directory) throws IOException {
    Plots plots = new Plots(experiment.varied(), statistics);
    List<List<String>> panels = plots.panels().stream().limit(Plots.MAX_PANELS).toList();
    List<Measure> measures =
        Measure.SHOWN.stream()
            .filter(
                measure -> statistics.has(measure) || (measure == Measure.DAMAGE && isCorrupted()))
            .toList();
    List<Section> sections = new ArrayList<>();
    sections.add(Section.ofText("Runs", overview(plots), statistics.failures()));
    sections.add(Section.ofCode("To reproduce it", experiment.command(directory)));
    for (Measure measure : measures) {
      sections.add(
          save(
              directory,
              Words.wordFor(measure),
              measure.title,
              measure == Measure.GOODPUT ? IDEAL : "",
              Lists.transform(panels, panel -> plots.of(measure, panel))));
      if (measure == Measure.TIME && plots.comparesAlternatives()) {
        sections.add(
            save(
                directory,
                "relative-time",
                "Relative time",
                "Each time and its interval, divided by the mean of the first alternative.",
                Lists.transform(panels, plots::relativeTime)));
      }
    }
    sections.add(table(measures));
    new Page("drpml sweep", sections).write(directory.resolve("report.html"));
  }

  private boolean isCorrupted() {
    return statistics.points().stream()
        .anyMatch(point -> !Double.isNaN(statistics.estimate(point, Measure.DAMAGE).mean()));
  }

  private List<String> overview(Plots plots) {
    List<String> paragraphs = new ArrayList<>();
    paragraphs.add(
        "%s with %s each, by drpml %s. Simulated runs are timed in virtual time, and those on real sockets by the wall clock."
            .formatted(
                Text.count(statistics.points().size(), "configuration"),
                Text.count(experiment.seeds(), "seed"),
                version));
    paragraphs.add(
        "Plots and the table show means over seeds, with Student's 95% intervals. A run that did not come to its end has no time, goodput or latency, and is left out of those means. runs.csv has every run.");
    if (plots.panels().size() > Plots.MAX_PANELS) {
      paragraphs.add(
          "Only the first %s of %s plots of each measure are drawn."
              .formatted(Plots.MAX_PANELS, plots.panels().size()));
    }
    return paragraphs;
  }

  /** Files are numbered, since a user's values need not make good names. */
  private static Section save(
      Path directory, String name, String heading, String text, List<LinePlot> figures)
      throws IOException {
    List<String> files = new ArrayList<>();
    for (LinePlot figure : figures) {
      String file = name + (figures.size() == 1 ? "" : "-" + (files.size() + 1)) + ".svg";
      WholeFile.write(directory.resolve(file), figure.svg());
      files.add(file);
    }
    return Section.ofFigures(
        heading, (text + " Saved as " + String.join(", ", files) + ".").strip(), figures);
  }

  private Section table(List<Measure> measures) {
    return Section.ofTable(
        "Means",
        Stream.concat(
                experiment.varied().stream().map(Varied::name),
                measures.stream().map(Measure::label))
            .toList(),
        statistics.points().stream()
            .map(
                point ->
                    Stream.concat(
                            point.stream(),
                            measures.stream()
                                .map(measure -> statistics.estimate(point, measure).text()))
                        .toList())
            .toList());
  }
}
