package io.drpml.cli.soak;

import com.google.common.collect.ImmutableMap;
import com.google.errorprone.annotations.FormatMethod;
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
import java.util.stream.IntStream;

/** The totals of a soak, as people and scripts read them. */
record Summary(
    int ranks,
    String transport,
    Duration elapsed,
    Totals totals,
    List<Integer> lostRanks,
    boolean failOnCorruption) {
  private static final ImmutableMap<FaultKind, String> OUTCOMES =
      ImmutableMap.of(
          FaultKind.LOSS, "dropped",
          FaultKind.CORRUPT, "corrupted",
          FaultKind.REORDER, "reordered",
          FaultKind.DUPLICATE, "duplicated",
          FaultKind.DELAY, "delayed",
          FaultKind.PARTITION, "partitioned",
          FaultKind.RATE, "overflowed",
          FaultKind.FLIP, "flipped",
          FaultKind.SPLIT, "split",
          FaultKind.RESET, "reset");

  int exitStatus() {
    if (totals.wrong() > 0 || (failOnCorruption && totals.naturalDamage() > 0)) {
      return ExitStatus.WRONG;
    }
    return totals.lost().isEmpty() ? ExitStatus.OK : ExitStatus.LOST_PEER;
  }

  /** The lowest that is left speaks for the job. */
  boolean isToldBy(int rank) {
    return IntStream.range(0, rank).allMatch(lostRanks::contains);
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

  String text() {
    List<String> lines = new ArrayList<>();
    lines.add(
        format(
            "Soak %s: %d %s over %s for %.1f s",
            exitStatus() != ExitStatus.OK
                ? "FAILED"
                : totals.failedPaths().isEmpty() ? "passed" : "passed, but with a dead path",
            ranks,
            ranks == 1 ? "rank" : "ranks",
            transport,
            seconds()));
    addRow(lines, "verified", List.of(format("%,d messages, %s", totals.messages(), gigabytes())));
    addRow(lines, "injected", faults().isEmpty() ? List.of("nothing") : faults());
    addRow(
        lines,
        "repaired",
        List.of(
            format(
                "%,d fragments resent, %,d damaged frames caught",
                totals.retransmitted(), totals.checksumFailures())));
    addRow(
        lines,
        "",
        unlessZero(
            totals.reconnections() + totals.railsLeft(),
            format(
                "%,d reconnections, %,d rails left", totals.reconnections(), totals.railsLeft())));
    addRow(
        lines,
        "natural",
        unlessZero(
            totals.naturalDamage(),
            format("%,d frames damaged by the network itself", totals.naturalDamage())));
    addRow(
        lines,
        "refused",
        unlessZero(
            totals.refused(),
            format("frames and connections with no proof of membership: %,d", totals.refused())));
    addRow(lines, "dead path", totals.failedPaths());
    addRow(lines, "lost", unlessZero(lostRanks.size(), "ranks " + lostRanks));
    addRow(
        lines,
        "cut off",
        unlessZero(cutOff().size(), "ranks " + cutOff() + ", from some of the others"));
    lines.add(format("  %,d wrong", totals.wrong()));
    return String.join("\n", lines);
  }

  String json() {
    Map<String, Object> injected = new LinkedHashMap<>();
    OUTCOMES.forEach((kind, outcome) -> injected.put(outcome, totals.injected(kind).applied()));
    return Json.line(
        ImmutableMap.builder()
            .put("ranks", ranks)
            .put("transport", transport)
            .put("seconds", seconds())
            .put("messages", totals.messages())
            .put("bytes", totals.bytes())
            .put("wrong", totals.wrong())
            .put("retransmitted", totals.retransmitted())
            .put("checksum_failures", totals.checksumFailures())
            .put("natural_checksum_failures", totals.naturalDamage())
            .put("reconnections", totals.reconnections())
            .put("rails_left", totals.railsLeft())
            .put("refused", totals.refused())
            .put("lost_ranks", lostRanks)
            .put("cut_off_ranks", cutOff())
            .put("failed_paths", totals.failedPaths())
            .put("injected", injected)
            .buildOrThrow());
  }

  private List<Integer> cutOff() {
    return totals.lost().stream().filter(rank -> !lostRanks.contains(rank)).toList();
  }

  private List<String> faults() {
    List<String> faults = new ArrayList<>();
    OUTCOMES.forEach(
        (kind, outcome) -> {
          FaultCount count = totals.injected(kind);
          if (count.chances() > 0) {
            String rates =
                kind == FaultKind.PARTITION || kind == FaultKind.RATE
                    ? ""
                    : format(
                        " (%.2f%%, asked %.2f%%)",
                        100 * count.realisedRate(), 100 * count.requestedRate());
            faults.add(
                format(
                    "%,d %s %s%s",
                    count.applied(),
                    kind.isBeneathFraming() ? "writes" : "frames",
                    outcome,
                    rates));
          }
        });
    return faults;
  }

  private static List<String> unlessZero(long count, String line) {
    return count == 0 ? List.of() : List.of(line);
  }

  private static void addRow(List<String> lines, String label, List<String> entries) {
    for (int i = 0; i < entries.size(); i++) {
      lines.add(format("  %-10s %s", i == 0 ? label : "", entries.get(i)));
    }
  }

  private double seconds() {
    return elapsed.toMillis() / 1e3;
  }

  private String gigabytes() {
    return format("%,.2f GB", totals.bytes() / 1e9);
  }

  @FormatMethod
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
