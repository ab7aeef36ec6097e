package io.drpml.cli.report;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import io.drpml.cli.page.Text;
import io.drpml.cli.records.Line;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** What a reader should know beside the suspects: gaps in the records, and in the test. */
final class Notes {
  private static final double MUCH_LOSS = 0.05;

  private final SoakLog soak;
  private final Wording wording;
  private final List<String> lines = new ArrayList<>();

  private Notes(SoakLog soak, Wording wording) {
    this.soak = soak;
    this.wording = wording;
  }

  /** The predicate tells whose records stop for no known reason. */
  static List<String> of(
      SoakLog soak, Wording wording, Examination examination, Predicate<RankLog> breaksOff) {
    Notes notes = new Notes(soak, wording);
    notes.addRanks("No readable records", rank -> soak.rank(rank).isEmpty());
    notes.addRanks(
        "Damaged lines were left out of the records",
        rank -> soak.rank(rank).filter(log -> log.damagedLines() > 0).isPresent());
    notes.addRanks(
        "The records break off, as after a kill or on a full disk",
        rank -> soak.rank(rank).filter(breaksOff).isPresent());
    notes.addRanks(
        "Paused or overloaded, and so unheard for some seconds",
        examination.breaks().paused()::contains);
    notes.add("Cut by injected faults", List.copyOf(examination.breaks().injectedCuts()));
    notes.add("Carried no data, and so not tested for damage", notes.idleRails());
    if (examination.typicalLoss() >= MUCH_LOSS) {
      notes.lines.add(
          "The typical path lost %s%% of its fragments: the network is lossy or overloaded."
              .formatted(Text.number(100 * examination.typicalLoss())));
    }
    return notes.lines;
  }

  /** The rails that were only pinged on paths where another carried the data. */
  private List<String> idleRails() {
    Multiset<String> idle = TreeMultiset.create();
    Multiset<String> all = TreeMultiset.create();
    for (RankLog rank : soak.ranks()) {
      for (int peer = 0; peer < soak.size(); peer++) {
        List<Line.Row> rails = rank.pathsTo(peer).stream().map(PathLog::latest).toList();
        if (rails.stream().anyMatch(row -> row.fragmentsSent() > 0)) {
          rails.forEach(row -> all.add(row.rail()));
          rails.stream()
              .filter(row -> row.fragmentsSent() == 0)
              .forEach(row -> idle.add(row.rail()));
        }
      }
    }
    return idle.elementSet().stream()
        .map(
            rail ->
                "%s on %s of %s"
                    .formatted(rail, idle.count(rail), Text.count(all.count(rail), "path")))
        .toList();
  }

  private void addRanks(String note, IntPredicate applies) {
    add(note, IntStream.range(0, soak.size()).filter(applies).mapToObj(wording::rank).toList());
  }

  private void add(String note, List<String> subjects) {
    if (!subjects.isEmpty()) {
      lines.add(Text.printable(note + ": " + Wording.some(subjects) + "."));
    }
  }
}
