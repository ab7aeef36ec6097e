package io.drpml.cli.report;

import com.google.common.collect.Lists;
import io.drpml.cli.launch.ExitStatus;
import io.drpml.cli.page.Text;
import io.drpml.cli.records.Line.Totals;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the records of a soak come to. Its components are the fields of {@code report --json}.
 *
 * @param state {@code running}, {@code finished} or {@code killed}
 * @param checksumFailures all that were caught, injected or not
 * @param summary in words, as are {@code losses} and {@code notes}
 */
public record Diagnosis(
    String state,
    int ranks,
    double seconds,
    long messages,
    long bytes,
    long wrong,
    long retransmitted,
    long checksumFailures,
    long naturalChecksumFailures,
    Injected injected,
    List<Integer> lostRanks,
    List<Suspect> suspects,
    List<String> summary,
    List<String> losses,
    List<String> notes,
    int exitStatus) {

  /** Ranks write every second, so one that has not for this long has stopped. */
  private static final long STALE_MILLIS = 30_000;

  private static final double MANY_RESENDS = 0.05;

  /** The faults that the ranks injected. */
  public record Injected(long dropped, long corrupted) {}

  /** One direction between two ranks. */
  public record Direction(String sender, String receiver, int senderRank, int receiverRank) {}

  /**
   * Something to look into.
   *
   * @param blames "path", "sender", "receiver" or "network"
   */
  public record Suspect(
      String kind,
      String blames,
      String text,
      String rail,
      long count,
      @Nullable String since,
      List<Direction> paths) {}

  /** The clock gives the time zone, and tells a running soak from a killed one. */
  public static Diagnosis of(SoakLog soak, Clock clock) {
    Wording wording = new Wording(soak, clock);
    Casualties casualties = new Casualties(soak);
    Examination examination = new Examination(soak, casualties);
    List<Symptom> symptoms = examination.symptoms();
    String state = state(soak, casualties, clock.millis());
    long natural =
        symptoms.stream()
            .filter(s -> s.kind() == Symptom.Kind.CORRUPTION)
            .mapToLong(Symptom::count)
            .sum();
    boolean wrong = soak.sum(Totals::wrong) > 0 || has(symptoms, Symptom.Kind.WRONG_MESSAGES);
    boolean lost =
        !casualties.reasons().isEmpty()
            || has(symptoms, Symptom.Kind.CUT_OFF)
            || state.equals("killed");
    return new Diagnosis(
        state,
        soak.size(),
        soak.duration() / 1000.0,
        soak.sum(Totals::messages),
        soak.sum(Totals::bytes),
        soak.sum(Totals::wrong),
        soak.sum(Totals::retransmitted),
        soak.sum(Totals::checksumFailures),
        natural,
        new Injected(soak.sum(Totals::dropped), soak.sum(Totals::corrupted)),
        List.copyOf(casualties.reasons().keySet()),
        Blame.assign(soak, symptoms).stream().map(wording::suspect).toList(),
        summary(soak, wording, state, natural),
        losses(soak, wording, casualties),
        notes(soak, wording, casualties, state, examination.typicalResends()),
        wrong ? ExitStatus.WRONG : lost ? ExitStatus.LOST_PEER : ExitStatus.OK);
  }

  /** The lost ranks and the suspects in words, up to a limit for each. */
  public List<String> findings(int limit) {
    List<String> lines = new ArrayList<>();
    for (List<String> all : List.of(losses, Lists.transform(suspects, Suspect::text))) {
      all.stream().limit(limit).forEach(lines::add);
      if (all.size() > limit) {
        lines.add("and " + (all.size() - limit) + " more, which report --json lists");
      }
    }
    return lines;
  }

  public String headline() {
    return (suspects.isEmpty() ? "No suspect path" : Text.count(suspects.size(), "suspect"))
        + (lostRanks.isEmpty() ? "" : ", " + Text.count(lostRanks.size(), "lost rank"))
        + (wrong == 0 ? "" : ", " + Text.count(wrong, "wrong message"));
  }

  private static boolean has(List<Symptom> symptoms, Symptom.Kind kind) {
    return symptoms.stream().anyMatch(symptom -> symptom.kind() == kind);
  }

  private static String state(SoakLog soak, Casualties casualties, long now) {
    if (soak.ranks().stream()
        .filter(log -> log.end().isEmpty() && !casualties.includes(log.rank()))
        .anyMatch(log -> now - log.latest().time() < STALE_MILLIS)) {
      return "running";
    }
    return soak.ranks().stream().anyMatch(log -> log.end().isPresent()) ? "finished" : "killed";
  }

  private static List<String> summary(SoakLog soak, Wording wording, String state, long natural) {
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
                Text.count(soak.sum(Totals::retransmitted), "resend")));
    if (dropped + corrupted > 0) {
      lines.add(
          "Injected on purpose: %s and %s."
              .formatted(Text.count(dropped, "drop"), Text.count(corrupted, "corruption")));
    }
    return lines;
  }

  private static List<String> losses(SoakLog soak, Wording wording, Casualties casualties) {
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

  private static List<String> notes(
      SoakLog soak, Wording wording, Casualties casualties, String state, double typicalResends) {
    Map<String, List<String>> ranksByNote = new LinkedHashMap<>();
    for (int rank = 0; rank < soak.size(); rank++) {
      RankLog log = soak.rank(rank).orElse(null);
      String note = "";
      if (log == null) {
        note = "No readable records";
      } else if (log.damagedLines() > 0) {
        note = "Damaged lines were left out of the records";
      } else if (log.end().isEmpty()
          && !casualties.includes(rank)
          && (!state.equals("running") || soak.duration() - log.duration() > STALE_MILLIS)) {
        note = "The records break off, as after a kill or on a full disk";
      }
      if (!note.isEmpty()) {
        ranksByNote.computeIfAbsent(note, key -> new ArrayList<>()).add(wording.rank(rank));
      }
    }
    List<String> notes = new ArrayList<>();
    ranksByNote.forEach(
        (note, ranks) -> notes.add(Text.printable(note + ": " + Wording.some(ranks) + ".")));
    if (typicalResends >= MANY_RESENDS) {
      notes.add(
          "The typical path sent %s%% of its fragments again: the network is lossy or overloaded."
              .formatted(Text.number(100 * typicalResends)));
    }
    return notes;
  }
}
