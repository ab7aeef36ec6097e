package io.drpml.cli.report;

import io.drpml.cli.page.Axis;
import io.drpml.cli.page.LinePlot;
import io.drpml.cli.page.LinePlot.Point;
import io.drpml.cli.page.LinePlot.Series;
import io.drpml.cli.records.Line.Totals;
import io.drpml.cli.records.Resources;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Plots the whole job against the time since each rank's start. */
final class TimeLines {
  private static final int MAX_STEPS = 240;
  private static final long MINUTE = 60_000;
  private static final long HOUR = 60 * MINUTE;

  private final SoakLog soak;
  private final int steps;
  private final double stepMillis;
  private final long unitMillis;
  private final Axis time;

  TimeLines(SoakLog soak) {
    this.soak = soak;
    long duration = Math.max(1, soak.duration());
    steps = (int) Math.max(1, Math.min(MAX_STEPS, duration / 1000));
    stepMillis = (double) duration / steps;
    unitMillis = duration > 3 * HOUR ? HOUR : duration > 5 * MINUTE ? MINUTE : 1000;
    String unit = unitMillis == HOUR ? "h" : unitMillis == MINUTE ? "min" : "s";
    time = Axis.linear("Time since the start (" + unit + ")");
  }

  List<LinePlot> plots() {
    List<Series> faults = new ArrayList<>();
    faults.add(rate("Checksum failures", Totals::checksumFailures, 1));
    if (soak.sum(Totals::dropped) + soak.sum(Totals::corrupted) > 0) {
      faults.add(new Series("Injected corruptions", rate("", Totals::corrupted, 1).points(), true));
      faults.add(new Series("Injected drops", rate("", Totals::dropped, 1).points(), true));
    }
    faults.add(rate("Wrong messages", Totals::wrong, 1));
    return List.of(
        plot("Goodput", "Verified data (MB/s)", List.of(rate("Goodput", Totals::bytes, 1e6))),
        plot("Faults", "Faults per second", faults),
        plot(
            "Lost or damaged",
            "Fragments per second",
            List.of(rate("Lost or damaged", Totals::fragmentsLost, 1))),
        plot(
            "Memory of the largest rank",
            "Memory (MB)",
            List.of(
                peak("Resident", Resources::residentBytes, 1e6),
                peak("Heap after collection", Resources::heapBytes, 1e6))),
        plot(
            "Threads and files of the largest rank",
            "Count",
            List.of(
                peak("Threads", Resources::threads, 1),
                peak("Open files", Resources::openFiles, 1))));
  }

  private LinePlot plot(String title, String label, List<Series> series) {
    return new LinePlot(title, time, Axis.linear(label), series);
  }

  /** How fast the sum of a counter over all ranks grew, in units per second. */
  private Series rate(String name, ToLongFunction<Totals> counter, double unit) {
    double[] sums = new double[steps + 1];
    for (RankLog rank : soak.ranks()) {
      double[] values = resample(rank, counter);
      Arrays.setAll(sums, step -> sums[step] + values[step]);
    }
    return new Series(
        name,
        IntStream.range(0, steps)
            .mapToObj(
                step -> point(step + 0.5, (sums[step + 1] - sums[step]) / unit * 1000 / stepMillis))
            .toList());
  }

  private Series peak(String name, ToLongFunction<Resources> gauge, double unit) {
    double[] peaks = new double[steps + 1];
    for (RankLog rank : soak.ranks()) {
      double[] values = resample(rank, totals -> gauge.applyAsLong(totals.resources()));
      Arrays.setAll(peaks, step -> Math.max(peaks[step], values[step]));
    }
    return new Series(
        name,
        IntStream.rangeClosed(0, steps).mapToObj(step -> point(step, peaks[step] / unit)).toList());
  }

  private Point point(double step, double value) {
    return new Point(step * stepMillis / unitMillis, value);
  }

  /** The value at each step, on a straight line between records, and level after the last. */
  private double[] resample(RankLog rank, ToLongFunction<Totals> figure) {
    double[] values = new double[steps + 1];
    int next = 0;
    for (int step = 0; step <= steps; step++) {
      double at = rank.start() + step * stepMillis;
      while (next < rank.totals.size() && rank.totals.get(next).time() <= at) {
        next++;
      }
      Totals before = rank.totals.get(next - 1);
      values[step] = (double) figure.applyAsLong(before);
      if (next < rank.totals.size()) {
        Totals after = rank.totals.get(next);
        double share = (at - before.time()) / (after.time() - before.time());
        values[step] += share * (figure.applyAsLong(after) - figure.applyAsLong(before));
      }
    }
    return values;
  }
}
