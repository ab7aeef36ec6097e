package io.drpml.cli.sweep;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import io.drpml.Setting;
import io.drpml.cli.page.Text;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;

/** The rows of a sweep, summed up over seeds. A configuration is known by its varied values. */
final class Statistics {
  private final List<List<String>> points;
  private final Map<List<String>, Map<Measure, SummaryStatistics>> samples = new HashMap<>();
  private final Map<String, Long> outcomes = new TreeMap<>();
  private final Map<String, String> examples = new HashMap<>();
  private long wrongDespiteDefaultChecksum;

  Statistics(Experiment experiment, Stream<Row> rows) {
    points = Lists.cartesianProduct(Lists.transform(experiment.varied(), Varied::values));
    rows.forEach(this::add);
  }

  /** In the order of {@link Experiment#configurations}. */
  List<List<String>> points() {
    return points;
  }

  Estimate estimate(List<String> point, Measure measure) {
    return Estimate.of(sample(point, measure));
  }

  /** Whether any run has a value above zero. */
  boolean has(Measure measure) {
    return points.stream().anyMatch(point -> sample(point, measure).getMax() > 0);
  }

  Map<String, Long> outcomes() {
    return outcomes;
  }

  /** A sentence for each outcome but success. */
  List<String> failures() {
    return outcomes.keySet().stream()
        .filter(examples::containsKey)
        .map(
            outcome ->
                outcome
                    + ": "
                    + Text.count(outcomes.getOrDefault(outcome, 0L), "run")
                    + ", such as "
                    + examples.get(outcome))
        .toList();
  }

  long wrongDespiteDefaultChecksum() {
    return wrongDespiteDefaultChecksum;
  }

  private void add(Row row) {
    List<String> point = points.get(row.run() % points.size());
    for (Measure measure : Measure.values()) {
      if (Double.isFinite(measure.of(row))) {
        sample(point, measure).addValue(measure.of(row));
      }
    }
    outcomes.merge(row.text(Row.OUTCOME), 1L, Long::sum);
    if (!row.succeeded()) {
      examples.putIfAbsent(
          row.text(Row.OUTCOME),
          "run "
              + row.run()
              + (point.isEmpty() ? "" : " (" + String.join(", ", point) + ")")
              + ". "
              + row.text(Row.DETAIL));
    }
    if (row.number(Result.DELIVERED) > 0
        && Ascii.equalsIgnoreCase(
            row.text(Setting.CHECKSUM.name()), Setting.CHECKSUM.defaultText())) {
      wrongDespiteDefaultChecksum += (long) row.number(Result.DELIVERED);
    }
  }

  private SummaryStatistics sample(List<String> point, Measure measure) {
    return samples
        .computeIfAbsent(point, unused -> new EnumMap<>(Measure.class))
        .computeIfAbsent(measure, unused -> new SummaryStatistics());
  }
}
