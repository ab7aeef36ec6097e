package io.drpml.cli.report;

import com.google.common.base.Ascii;
import io.drpml.cli.page.HeatMap;
import io.drpml.cli.page.Page;
import io.drpml.cli.page.Page.Section;
import io.drpml.cli.page.Text;
import io.drpml.cli.records.Line.Row;
import io.drpml.cli.records.Line.Totals;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Lays out the report's page. */
public final class SoakPage {
  private static final int MAX_FINDINGS = 100;

  /** More rings would hide what they point at; so many bad cells show without them. */
  private static final int MAX_RINGS = 16;

  /** A round trip is not drawn as the darkest until it is about this many times the least. */
  private static final int SLOW = 20;

  private final SoakLog soak;
  private final Diagnosis verdict;

  private SoakPage(SoakLog soak, Diagnosis verdict) {
    this.soak = soak;
    this.verdict = verdict;
  }

  public static Page of(SoakLog soak, Diagnosis verdict, ZoneId zone) {
    SoakPage page = new SoakPage(soak, verdict);
    List<String> paragraphs = new ArrayList<>(verdict.summary());
    paragraphs.addAll(verdict.notes());
    return new Page(
        "drpml soak report",
        List.of(
            Section.ofText(verdict.headline(), paragraphs, verdict.findings(MAX_FINDINGS)),
            Section.ofFigures(
                "Paths",
                "Darker means more: a cell is a path, a row a sender and a column a receiver. White"
                    + " means no data. Rails are added together."
                    + (page.hasInjected()
                        ? " Injected faults darken every map but the first, and make no suspect."
                        : ""),
                page.heatMaps()),
            Section.ofFigures(
                "Time lines", "Rates are summed over all ranks.", new TimeLines(soak).plots()),
            Section.ofText(
                "Settings",
                List.of(soak.settings(), "Times are in the zone " + zone + "."),
                List.of()),
            Section.ofTable(
                "Ranks",
                List.of(
                    "Rank",
                    "Host",
                    "State",
                    "Recorded",
                    "Verified",
                    "Wrong",
                    "Checksum failures",
                    "Fragments lost",
                    "Resident"),
                soak.ranks().stream().map(page::row).toList())));
  }

  private boolean hasInjected() {
    return verdict.injected().dropped() + verdict.injected().corrupted() > 0;
  }

  private List<HeatMap> heatMaps() {
    List<HeatMap> maps = new ArrayList<>();
    maps.add(
        map(
            "Natural checksum failures",
            1,
            "corruption",
            (sender, receiver) ->
                soak.rank(receiver)
                    .map(log -> sum(log.pathsTo(sender), path -> soak.naturalFailures(log, path)))
                    .orElse(Double.NaN)));
    maps.add(
        map(
            "Lost or damaged (% of fragments sent)",
            100,
            "loss",
            (sender, receiver) ->
                100
                    * sum(outward(sender, receiver), path -> path.latest().fragmentsLost())
                    / sum(outward(sender, receiver), path -> path.latest().fragmentsSent())));
    maps.add(
        map("Latency (round trip, µs)", SLOW * leastRoundTripMicros(), "", this::roundTripMicros));
    if (hasInjected()) {
      maps.add(
          map(
              "Injected faults",
              1,
              "",
              (sender, receiver) -> sum(outward(sender, receiver), PathLog::injected)));
    }
    return maps;
  }

  private HeatMap map(
      String title, double alarming, String ringedKind, ToDoubleBiFunction<Integer, Integer> cell) {
    int size = soak.size();
    Set<Integer> ringed =
        verdict.suspects().stream()
            .filter(suspect -> suspect.kind().equals(ringedKind) && suspect.blames().equals("path"))
            .limit(MAX_RINGS)
            .map(suspect -> suspect.paths().get(0))
            .map(path -> path.senderRank() * size + path.receiverRank())
            .collect(Collectors.toCollection(TreeSet::new));
    return new HeatMap(
        title,
        IntStream.range(0, size)
            .mapToObj(r -> soak.hostCount() == 1 ? "rank " + r : soak.name(r))
            .toList(),
        IntStream.range(0, size * size)
            .mapToObj(i -> cell.applyAsDouble(i / size, i % size))
            .toList(),
        alarming,
        ringed);
  }

  private List<PathLog> outward(int sender, int receiver) {
    return soak.rank(sender).map(log -> log.pathsTo(receiver)).orElse(List.of());
  }

  private static double sum(List<PathLog> rails, ToLongFunction<PathLog> figure) {
    return rails.isEmpty() ? Double.NaN : (double) rails.stream().mapToLong(figure).sum();
  }

  private double leastRoundTripMicros() {
    return soak.ranks().stream()
        .flatMap(RankLog::paths)
        .mapToDouble(path -> path.latest().roundTripNanos() / 1e3)
        .filter(micros -> micros > 0)
        .min()
        .orElse(0);
  }

  /** That of the rail that has carried the most. */
  private double roundTripMicros(int sender, int receiver) {
    return outward(sender, receiver).stream()
        .map(PathLog::latest)
        .filter(row -> row.roundTripNanos() > 0)
        .max(Comparator.comparingLong(Row::bytesSent))
        .map(row -> row.roundTripNanos() / 1e3)
        .orElse(Double.NaN);
  }

  private List<String> row(RankLog rank) {
    Totals totals = rank.latest();
    return List.of(
        Integer.toString(rank.rank()),
        rank.info.host(),
        verdict.lostRanks().contains(rank.rank())
            ? "lost"
            : rank.end()
                .map(end -> Ascii.toLowerCase(end.ending().name()) + " " + end.detail())
                .orElse(verdict.state().equals("running") ? "running" : "no last record"),
        Wording.duration(rank.duration()),
        Text.bytes(totals.bytes()),
        Long.toString(totals.wrong()),
        Long.toString(totals.checksumFailures()),
        Long.toString(totals.fragmentsLost()),
        Text.bytes(totals.resources().residentBytes()));
  }
}
