package io.drpml.cli.soak;

import com.google.common.collect.ImmutableMap;
import io.drpml.cli.Json;
import io.drpml.cli.launch.ExitStatus;
import io.drpml.faultinject.FaultCount;
import io.drpml.faultinject.FaultKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The totals of a soak, as people and scripts read them. */
record Report(int ranks, String transport, Duration elapsed, Totals totals) {
  private static final ImmutableMap<FaultKind, String> OUTCOMES =
      ImmutableMap.of(
          FaultKind.LOSS, "dropped",
          FaultKind.CORRUPT, "corrupted",
          FaultKind.REORDER, "reordered",
          FaultKind.DUPLICATE, "duplicated",
          FaultKind.DELAY, "delayed");

  int exitStatus() {
    return totals.wrong() == 0 ? ExitStatus.OK : ExitStatus.WRONG;
  }

  String progressLine() {
    return format(
        "%5d s  %,d messages, %s verified; %,d resent; %,d wrong",
        elapsed.toSeconds(),
        totals.messages(),
        gigabytes(),
        totals.retransmitted(),
        totals.wrong());
  }

  String summary() {
    List<String> faults = new ArrayList<>();
    OUTCOMES.forEach(
        (kind, outcome) -> {
          FaultCount count = totals.injected(kind);
          if (count.chances() > 0) {
            faults.add(
                format(
                    "%,d frames %s (%.2f%%, asked %.2f%%)",
                    count.applied(),
                    outcome,
                    100 * count.realisedRate(),
                    100 * count.requestedRate()));
          }
        });
    return String.join(
        "\n",
        format(
            "Soak %s: %d %s over %s for %.1f s",
            totals.wrong() == 0 ? "passed" : "FAILED",
            ranks,
            ranks == 1 ? "rank" : "ranks",
            transport,
            seconds()),
        format("  verified  %,d messages, %s", totals.messages(), gigabytes()),
        "  injected  " + (faults.isEmpty() ? "nothing" : String.join("\n            ", faults)),
        format(
            "  repaired  %,d fragments resent, %,d damaged frames caught",
            totals.retransmitted(), totals.checksumFailures()),
        format("  %,d wrong", totals.wrong()));
  }

  String json() {
    Map<String, Object> injected = new LinkedHashMap<>();
    OUTCOMES.forEach((kind, outcome) -> injected.put(outcome, totals.injected(kind).applied()));
    return Json.line(
        ImmutableMap.of(
            "ranks", ranks,
            "transport", transport,
            "seconds", seconds(),
            "messages", totals.messages(),
            "bytes", totals.bytes(),
            "wrong", totals.wrong(),
            "retransmitted", totals.retransmitted(),
            "checksum_failures", totals.checksumFailures(),
            // A soak that loses a rank stops with an error, and has no report.
            "lost_ranks", List.of(),
            "injected", injected));
  }

  private double seconds() {
    return elapsed.toMillis() / 1e3;
  }

  private String gigabytes() {
    return format("%,.2f GB", totals.bytes() / 1e9);
  }

  @com.google.errorprone.annotations.FormatMethod
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
