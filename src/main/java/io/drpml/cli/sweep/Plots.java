package io.drpml.cli.sweep;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.drpml.cli.page.Axis;
import io.drpml.cli.page.LinePlot;
import io.drpml.cli.page.LinePlot.Point;
import io.drpml.cli.page.LinePlot.Series;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Draws a sweep. The first varied parameter runs along the x axis, the second makes the lines, and
 * each combination of the others has plots of its own.
 */
final class Plots {
  /** More plots of one measure than this would not be looked at. The table has everything. */
  static final int MAX_PANELS = 24;

  private static final Set<Measure> TIMES =
      Set.of(Measure.TIME, Measure.LATENCY_P50, Measure.LATENCY_P99, Measure.OVERHEAD);

  private final List<Varied> varied;
  private final Statistics statistics;
  private final Varied across;
  private final Axis x;

  /** One value of the second parameter, in one panel. */
  private record Line(String name, List<String> values) {}

  Plots(List<Varied> varied, Statistics statistics) {
    this.varied = varied;
    this.statistics = statistics;
    across = varied.isEmpty() ? new Varied("configuration", List.of("as given")) : varied.get(0);
    x = Scale.of(across);
  }

  /** The values of the third and later parameters. */
  List<List<String>> panels() {
    return Lists.cartesianProduct(varied.stream().skip(2).map(Varied::values).toList());
  }

  /** Whether the x axis lists alternatives, of which the first can serve as a baseline. */
  boolean comparesAlternatives() {
    return x.categorical() && across.values().size() > 1;
  }

  LinePlot of(Measure measure, List<String> panel) {
    List<Series> series = new ArrayList<>();
    lines(panel)
        .forEach(line -> series.add(series(line.name, i -> estimate(line, i, measure), false)));
    List<Point> points = series.stream().flatMap(each -> each.points().stream()).toList();
    boolean logarithmic =
        TIMES.contains(measure)
            && points.stream().noneMatch(point -> point.y() <= 0)
            && Scale.isWide(points.stream().mapToDouble(Point::y));
    if (measure == Measure.GOODPUT) {
      series.addAll(ideals(panel));
    }
    return new LinePlot(
        title(measure.title, panel),
        x,
        logarithmic ? Axis.log(measure.label()) : Axis.linear(measure.label()),
        series);
  }

  LinePlot relativeTime(List<String> panel) {
    List<Series> series =
        lines(panel).stream()
            .map(
                line ->
                    series(
                        line.name,
                        i ->
                            estimate(line, i, Measure.TIME)
                                .times(100 / estimate(line, 0, Measure.TIME).mean()),
                        false))
            .toList();
    return new LinePlot(
        title("Relative time", panel),
        x,
        Axis.linear("Time (% of " + across.name() + "=" + across.values().get(0) + ")"),
        series);
  }

  /** Lines that have the same ideal share it. */
  private List<Series> ideals(List<String> panel) {
    Map<List<String>, Series> distinct = new LinkedHashMap<>();
    for (Line line : lines(panel)) {
      Series ideal =
          series("ideal, " + line.name, i -> new Estimate(ideal(line, i), Double.NaN), true);
      if (ideal.points().stream().anyMatch(point -> point.y() > 0)) {
        distinct.putIfAbsent(
            ideal.points().stream()
                .map(point -> String.format(Locale.ROOT, "%.3g", point.y()))
                .toList(),
            ideal);
      }
    }
    return distinct.values().stream()
        .map(ideal -> distinct.size() == 1 ? new Series("ideal", ideal.points(), true) : ideal)
        .toList();
  }

  /** Where the link's rate is unknown, the line's best result stands in for it. */
  private double ideal(Line line, int index) {
    double known = estimate(line, index, Measure.IDEAL).mean();
    return !Double.isNaN(known)
        ? known
        : IntStream.range(0, across.values().size())
            .mapToDouble(i -> estimate(line, i, Measure.GOODPUT).mean())
            .filter(Double::isFinite)
            .max()
            .orElse(Double.NaN);
  }

  private List<Line> lines(List<String> panel) {
    if (varied.size() < 2) {
      return List.of(new Line("measured", List.of()));
    }
    Varied second = varied.get(1);
    return second.values().stream()
        .map(
            value ->
                new Line(
                    second.name() + "=" + value, Lists.asList(value, panel.toArray(String[]::new))))
        .toList();
  }

  private Estimate estimate(Line line, int index, Measure measure) {
    return statistics.estimate(
        varied.isEmpty()
            ? List.of()
            : Lists.asList(across.values().get(index), line.values.toArray(String[]::new)),
        measure);
  }

  private Series series(String name, IntFunction<Estimate> estimates, boolean dashed) {
    return new Series(
        name,
        IntStream.range(0, x.marks().size())
            .mapToObj(i -> estimates.apply(i).at(x.marks().get(i).at()))
            .sorted(Comparator.comparingDouble(Point::x))
            .toList(),
        dashed);
  }

  private String title(String what, List<String> panel) {
    return what
        + IntStream.range(0, panel.size())
            .mapToObj(i -> ", " + varied.get(i + 2).name() + "=" + panel.get(i))
            .collect(joining());
  }
}
