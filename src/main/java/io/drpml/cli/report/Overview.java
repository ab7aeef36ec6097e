package io.drpml.cli.report;

import io.drpml.cli.page.Text;
import io.drpml.cli.records.Line.Totals;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Says in words how the soak as a whole went, and which ranks it lost. */
record Overview(SoakLog soak, Wording wording) {
  /** Ranks that are killed together differ by up to this in their last records. */
  private static final long TOGETHER_MILLIS = 2000;

  List<String> summary(String state, long natural, long ageMillis) {
    long dropped = soak.sum(Totals::dropped);
    long corrupted = soak.sum(Totals::corrupted);
    List<String> lines = new ArrayList<>();
    lines.add(
        "A soak of %s on %s, %s: %s from %s."
            .formatted(
                Text.count(soak.size(), "rank"),
                Text.count(soak.hostCount(), "host"),
                state,
                Wording.duration(soak.duration()),
                wording.time(soak.start())));
    lines.add(
        "%s verified (%s), %s. %s, %s."
            .formatted(
                Text.count(soak.sum(Totals::messages), "message"),
                Text.bytes(soak.sum(Totals::bytes)),
                soak.sum(Totals::wrong) + " wrong",
                Text.count(natural, "natural checksum failure"),
                Text.count(soak.sum(Totals::fragmentsLost), "fragment") + " lost or damaged"));
    if (dropped + corrupted > 0) {
      lines.add(
          "Injected on purpose: %s and %s."
              .formatted(Text.count(dropped, "drop"), Text.count(corrupted, "corruption")));
    }
    if (!state.equals("finished")) {
      lines.add(
          "The last record was %s ago.%s"
              .formatted(
                  Wording.duration(ageMillis),
                  state.equals("running")
                      ? " If the job is over, it was killed: report with --ended."
                      : ""));
    }
    return lines;
  }

  List<String> losses(Casualties casualties) {
    return casualties.reasons().entrySet().stream()
        .map(
            loss ->
                wording.rank(loss.getKey())
                    + " was lost"
                    + soak.rank(loss.getKey())
                        .map(log -> " at " + wording.time(log.latest().time()))
                        .orElse("")
                    + ": "
                    + loss.getValue())
        .map(Text::printable)
        .toList();
  }

  Optional<String> kills(List<Integer> killed) {
    if (killed.isEmpty()) {
      return Optional.empty();
    }
    int first = killed.get(0);
    String text =
        wording.rank(first)
            + " was killed"
            + soak.rank(first).map(log -> " at " + wording.time(log.latest().time())).orElse("");
    if (killed.size() > 1) {
      long lead = soak.recordedMillis(killed.get(1)) - soak.recordedMillis(first);
      text +=
          ", as %s %s. Its records stop first, %s"
              .formatted(
                  killed.size() == 2 ? "was" : "were",
                  Text.count(killed.size() - 1L, "other rank"),
                  lead < TOGETHER_MILLIS
                      ? "but by too little to show that it died first"
                      : "by " + Wording.duration(lead));
    }
    return Optional.of(Text.printable(text));
  }
}
