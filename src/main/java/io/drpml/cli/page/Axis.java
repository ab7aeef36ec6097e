package io.drpml.cli.page;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * One direction of a plot. A linear axis includes zero; a logarithmic one leaves out the values
 * that are not above it.
 *
 * @param label with its unit, such as {@code Goodput (MB/s)}
 * @param marks if there are any, they stand in place of round values and span the axis
 * @param categorical whether the marks are alternatives, with nothing between them
 */
public record Axis(String label, boolean logarithmic, List<Mark> marks, boolean categorical) {
  private static final int MAX_STEPS = 7;
  private static final int[] ROUND = {1, 2, 5, 10};

  /** A place on the axis, and what is written there. */
  public record Mark(double at, String text) {}

  public static Axis linear(String label) {
    return new Axis(label, false, List.of(), false);
  }

  public static Axis log(String label) {
    return new Axis(label, true, List.of(), false);
  }

  public static Axis marked(String label, List<Mark> marks) {
    return new Axis(label, false, marks, false);
  }

  /** The names stand at 0, 1, 2 and so on. */
  public static Axis categories(String label, List<String> names) {
    return new Axis(
        label,
        false,
        IntStream.range(0, names.size()).mapToObj(i -> new Mark(i, names.get(i))).toList(),
        true);
  }

  /** What to write along the axis, rising. */
  List<Mark> marksAt(List<Double> ticks) {
    return marks.isEmpty()
        ? ticks.stream().map(tick -> new Mark(tick, Text.number(tick))).toList()
        : marks.stream().sorted(Comparator.comparingDouble(Mark::at)).toList();
  }

  boolean shows(double value) {
    return Double.isFinite(value) && (!logarithmic || value > 0);
  }

  /** At least two round values, rising, of which the first and the last enclose those shown. */
  List<Double> ticks(DoubleStream values) {
    if (!marks.isEmpty()) {
      DoubleSummaryStatistics span = marks.stream().mapToDouble(Mark::at).summaryStatistics();
      double margin =
          categorical || span.getMax() == span.getMin()
              ? 0.5
              : (span.getMax() - span.getMin()) / 30;
      return List.of(span.getMin() - margin, span.getMax() + margin);
    }
    DoubleSummaryStatistics range = values.filter(this::shows).summaryStatistics();
    if (logarithmic) {
      return range.getCount() == 0 ? logTicks(1, 1) : logTicks(range.getMin(), range.getMax());
    }
    double low = Math.min(0, range.getMin());
    double high = Math.max(0, range.getMax());
    return linearTicks(low, high > low ? high : 1);
  }

  /** Where a value lies, from 0 at the first tick to 1 at the last; beyond them, at the nearer. */
  double share(double value, List<Double> ticks) {
    double low = ticks.get(0);
    double high = ticks.get(ticks.size() - 1);
    double within = Math.max(low, Math.min(high, value));
    return logarithmic
        ? Math.log(within / low) / Math.log(high / low)
        : (within - low) / (high - low);
  }

  private static List<Double> linearTicks(double low, double high) {
    double step = roundUp((high - low) / MAX_STEPS);
    return LongStream.rangeClosed((long) Math.floor(low / step), (long) Math.ceil(high / step))
        .mapToObj(index -> index * step)
        .toList();
  }

  private static List<Double> logTicks(double low, double high) {
    int first = (int) Math.floor(Math.log10(low));
    int decades = Math.max(1, (int) Math.ceil(Math.log10(high)) - first);
    int stride = (decades + MAX_STEPS - 1) / MAX_STEPS;
    List<Double> ticks = new ArrayList<>();
    for (int power = 0; power < decades + stride; power += stride) {
      double tick = Math.pow(10, first + power);
      ticks.add(tick);
      if (decades <= 2 && power < decades) {
        Collections.addAll(ticks, 2 * tick, 5 * tick);
      }
    }
    return ticks;
  }

  private static double roundUp(double value) {
    double decade = Math.pow(10, Math.floor(Math.log10(value)));
    return decade * Arrays.stream(ROUND).filter(m -> m * decade >= value).findFirst().orElse(10);
  }
}
