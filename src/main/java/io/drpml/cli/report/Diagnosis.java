package io.drpml.cli.report;

import com.google.common.collect.Lists;
import io.drpml.cli.launch.ExitStatus;
import io.drpml.cli.page.Text;
import io.drpml.cli.records.Line.Event;
import io.drpml.cli.records.Line.Totals;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the records of a soak come to. Its components are the fields of {@code report --json}.
 *
 * @param state {@code running}, {@code finished} or {@code killed}
 * @param fragmentsLost found lost or damaged, which leaves out the resends that only probe
 * @param checksumFailures all that were caught, injected or not
 * @param summary in words, as are {@code losses} and {@code notes}
 */
public record Diagnosis(
    String state,
    int ranks,
    double seconds,
    double lastRecordSecondsAgo,
    long messages,
    long bytes,
    long wrong,
    long fragmentsLost,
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

  /** The faults that the ranks injected. */
  public record Injected(long dropped, long corrupted) {}

  /** One direction between two ranks. */
  public record Direction(String sender, String receiver, int senderRank, int receiverRank) {}

  /**
   * Something to look into.
   *
   * @param blames "path", "sender", "receiver", "node" or "network"
   */
  public record Suspect(
      String kind,
      String blames,
      String text,
      String rail,
      long count,
      @Nullable String since,
      List<Direction> paths) {}

  /**
   * The clock gives the time zone, and tells a running soak from a killed one.
   *
   * @param ended whether the job is known to be over
   */
  public static Diagnosis of(SoakLog soak, Clock clock, boolean ended) {
    Wording wording = new Wording(soak, clock);
    Overview overview = new Overview(soak, wording);
    Casualties casualties = new Casualties(soak);
    Examination examination = new Examination(soak, casualties);
    List<Symptom> symptoms = examination.symptoms();
    String state = state(soak, casualties, clock.millis(), ended);
    List<Integer> killed = ended || state.equals("killed") ? killed(soak, casualties) : List.of();
    long ageMillis = Math.max(0, clock.millis() - soak.lastRecord());
    long natural =
        symptoms.stream()
            .filter(s -> s.kind() == Symptom.Kind.CORRUPTION)
            .mapToLong(Symptom::count)
            .sum();
    boolean wrong = soak.sum(Totals::wrong) > 0 || has(symptoms, Symptom.Kind.WRONG_MESSAGES);
    boolean lost =
        !casualties.reasons().isEmpty()
            || !killed.isEmpty()
            || soak.events(Event.Kind.PEER_LOST).findAny().isPresent()
            || soak.events(Event.Kind.UNACKNOWLEDGED).findAny().isPresent();
    return new Diagnosis(
        state,
        soak.size(),
        soak.duration() / 1000.0,
        ageMillis / 1000.0,
        soak.sum(Totals::messages),
        soak.sum(Totals::bytes),
        soak.sum(Totals::wrong),
        soak.sum(Totals::fragmentsLost),
        soak.sum(Totals::checksumFailures),
        natural,
        new Injected(soak.sum(Totals::dropped), soak.sum(Totals::corrupted)),
        Stream.concat(casualties.reasons().keySet().stream(), killed.stream()).sorted().toList(),
        Blame.assign(soak, casualties, symptoms).stream()
            .map(blame -> wording.suspect(blame, casualties))
            .toList(),
        overview.summary(state, natural, ageMillis),
        Stream.concat(overview.losses(casualties).stream(), overview.kills(killed).stream())
            .toList(),
        Notes.of(
            soak,
            wording,
            examination,
            log ->
                log.end().isEmpty()
                    && !casualties.includes(log.rank())
                    && killed.isEmpty()
                    && (!state.equals("running")
                        || soak.duration() - log.duration() > STALE_MILLIS)),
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

  private static String state(SoakLog soak, Casualties casualties, long now, boolean ended) {
    if (!ended
        && soak.ranks().stream()
            .filter(log -> log.end().isEmpty() && !casualties.includes(log.rank()))
            .anyMatch(log -> now - log.latest().time() < STALE_MILLIS)) {
      return "running";
    }
    return soak.ranks().stream().anyMatch(log -> log.end().isPresent()) ? "finished" : "killed";
  }

  /** The ranks with no end that are not known to be lost, in the order of their last records. */
  private static List<Integer> killed(SoakLog soak, Casualties casualties) {
    return IntStream.range(0, soak.size())
        .filter(
            rank -> !casualties.includes(rank) && soak.rank(rank).flatMap(RankLog::end).isEmpty())
        .boxed()
        .sorted(Comparator.comparingLong(soak::recordedMillis))
        .toList();
  }
}
