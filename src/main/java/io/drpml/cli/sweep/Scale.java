package io.drpml.cli.sweep;

import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Doubles;
import io.drpml.Quantities;
import io.drpml.cli.page.Axis;
import io.drpml.cli.page.Axis.Mark;
import io.drpml.faultinject.Speeds;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lays out the values of a varied parameter along an axis. */
final class Scale {
  /** Values that differ by more than this factor are drawn by their logarithms. */
  private static final double WIDE = 30;

  private record Quantity(String unit, ToDoubleFunction<String> parser) {}

  private static final List<Quantity> QUANTITIES =
      List.of(
          new Quantity("", Double::parseDouble),
          new Quantity("%", Quantities::parsePercent),
          new Quantity("bytes", text -> (double) Quantities.parseBytes(text)),
          new Quantity("time", text -> (double) Quantities.parseDuration(text).toNanos()),
          new Quantity("bits a second", text -> (double) Speeds.parse(text)));

  private Scale() {}

  /** The marks are in the order of the values. */
  static Axis of(Varied varied) {
    for (Quantity quantity : QUANTITIES) {
      double[] numbers = read(varied.values(), quantity);
      if (numbers.length > 1 && Arrays.stream(numbers).allMatch(Double::isFinite)) {
        return numeric(
            varied, varied.name().equals(Parameters.SIZE) ? "bytes" : quantity.unit, numbers);
      }
    }
    return Axis.categories(varied.name(), varied.values());
  }

  static boolean isWide(DoubleStream values) {
    DoubleSummaryStatistics range = values.filter(value -> value > 0).summaryStatistics();
    return range.getMax() > WIDE * range.getMin();
  }

  /** Empty if a value is not of that quantity. */
  private static double[] read(List<String> values, Quantity quantity) {
    try {
      return values.stream().mapToDouble(quantity.parser).toArray();
    } catch (IllegalArgumentException e) {
      return new double[0];
    }
  }

  /** Zero has no logarithm, so it stands a decade before the least other value. */
  private static Axis numeric(Varied varied, String unit, double[] numbers) {
    boolean logarithmic = Doubles.min(numbers) >= 0 && isWide(Arrays.stream(numbers));
    double zero = Arrays.stream(numbers).filter(number -> number > 0).min().orElse(1) / 10;
    List<Mark> marks =
        IntStream.range(0, numbers.length)
            .mapToObj(
                i ->
                    new Mark(
                        logarithmic ? Math.log10(Math.max(zero, numbers[i])) : numbers[i],
                        varied.values().get(i)))
            .toList();
    String scale =
        !logarithmic ? "" : Doubles.min(numbers) == 0 ? "logarithmic but for 0" : "logarithmic";
    String notes = Stream.of(unit, scale).filter(note -> !note.isEmpty()).collect(joining(", "));
    return Axis.marked(varied.name() + (notes.isEmpty() ? "" : " (" + notes + ")"), marks);
  }
}
