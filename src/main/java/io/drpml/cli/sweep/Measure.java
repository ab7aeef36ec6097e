package io.drpml.cli.sweep;

import io.drpml.Counter;
import io.drpml.faultinject.FaultKind;
import java.util.EnumSet;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** What the report shows of the runs. A value that is not a number is left out of its mean. */
enum Measure {
  GOODPUT("Goodput", "MB/s", row -> row.number(Result.GOODPUT)),
  TIME("Time", "ms", row -> 1e3 * row.number(Result.TIME)),
  LATENCY_P50("Median latency", "µs", row -> row.number(Result.latency(50))),
  LATENCY_P99("99th percentile latency", "µs", row -> row.number(Result.latency(99))),
  OVERHEAD("Wire overhead", "% of the data", row -> 100 * row.number(Result.OVERHEAD)),
  RESENDS(
      "Resends",
      "% of fragments",
      row -> percent(row, Result.RESENT, Result.column(Counter.FRAGMENTS_SENT))),
  NEEDLESS_RESENDS(
      "Needless resends",
      "% of fragments",
      row -> percent(row, Result.NEEDLESS, Result.column(Counter.FRAGMENTS_SENT))),
  DAMAGE(
      "Wrong messages",
      "% of frames hit",
      row -> percent(row, Result.DELIVERED, Result.injected(FaultKind.CORRUPT))),
  FAILURES("Failed runs", "%", row -> row.succeeded() ? 0 : 100),
  IDEAL("Ideal goodput", "MB/s", row -> row.number(Result.IDEAL));

  /** The ideal is only a line in the plot of goodput. */
  static final List<Measure> SHOWN = List.copyOf(EnumSet.range(GOODPUT, FAILURES));

  final String title;
  final String unit;

  @SuppressWarnings("ImmutableEnumChecker")
  private final ToDoubleFunction<Row> value;

  Measure(String title, String unit, ToDoubleFunction<Row> value) {
    this.title = title;
    this.unit = unit;
    this.value = value;
  }

  double of(Row row) {
    return value.applyAsDouble(row);
  }

  String label() {
    return title + " (" + unit + ")";
  }

  private static double percent(Row row, String part, String whole) {
    return 100 * row.number(part) / row.number(whole);
  }
}
