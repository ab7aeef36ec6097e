package io.drpml.cli.report;

import com.google.common.base.Ascii;
import io.drpml.cli.page.Text;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.function.IntFunction;

/** Puts times and blame into words. */
final class Wording {
  private static final int PATHS_NAMED = 8;

  private final SoakLog soak;
  private final DateTimeFormatter times;
  private final boolean severalRails;

  Wording(SoakLog soak, Clock clock) {
    this.soak = soak;
    boolean today =
        LocalDate.ofInstant(Instant.ofEpochMilli(soak.start()), clock.getZone())
            .equals(LocalDate.now(clock));
    this.times =
        DateTimeFormatter.ofPattern(today ? "HH:mm" : "MMM d HH:mm", Locale.ROOT)
            .withZone(clock.getZone());
    this.severalRails =
        soak.ranks().stream().flatMap(RankLog::paths).map(p -> p.latest().rail()).distinct().count()
            > 1;
  }

  String time(long millis) {
    return times.format(Instant.ofEpochMilli(millis));
  }

  static String duration(long millis) {
    long seconds = Math.round(millis / 1000.0);
    return seconds < 120
        ? seconds + " s"
        : seconds < 3600
            ? seconds / 60 + " min"
            : seconds / 3600 + " h " + seconds / 60 % 60 + " min";
  }

  /** The first few, and how many more there are. */
  static String some(List<String> items) {
    int more = items.size() - PATHS_NAMED;
    return more <= 0
        ? String.join(", ", items)
        : String.join(", ", items.subList(0, PATHS_NAMED)) + " and " + more + " more";
  }

  String rank(int rank) {
    return soak.rank(rank).isPresent() ? soak.host(rank) + " (rank " + rank + ")" : "Rank " + rank;
  }

  Diagnosis.Suspect suspect(Blame blame, Casualties casualties) {
    Symptom first = blame.first();
    OptionalLong since =
        blame.symptoms().stream().mapToLong(Symptom::since).filter(t -> t > 0).min();
    boolean isolated = blame.scope() == Blame.Scope.RANK || blame.scope() == Blame.Scope.HOST;
    boolean saysAll = isolated && first.kind() == Symptom.Kind.CUT_OFF;
    String text =
        subject(blame, casualties)
            + (severalRails && !first.rail().isEmpty() ? " on " + first.rail() : "")
            + (saysAll ? "" : ": " + complaint(blame))
            + (since.isPresent() ? (saysAll ? " at " : " since ") + time(since.getAsLong()) : "")
            + (isolated || first.detail().isEmpty() ? "" : " (" + first.detail() + ")")
            + evidence(blame);
    return new Diagnosis.Suspect(
        Ascii.toLowerCase(first.kind().name()),
        switch (blame.scope()) {
          case PATH, HOST_PAIR, BOTH_WAYS, HOSTS_BOTH_WAYS -> "path";
          case RANK, HOST -> "node";
          case SENDER, SENDING_HOST -> "sender";
          case RECEIVER, RECEIVING_HOST -> "receiver";
          case NETWORK -> "network";
        },
        Text.printable(text),
        first.rail(),
        count(blame),
        since.isPresent() ? Instant.ofEpochMilli(since.getAsLong()).toString() : null,
        blame.symptoms().stream()
            .map(
                s ->
                    new Diagnosis.Direction(
                        soak.host(s.sender()), soak.host(s.receiver()), s.sender(), s.receiver()))
            .toList());
  }

  /** One outage shows on many paths, so outages are not added up. */
  private static long count(Blame blame) {
    return blame.first().kind() == Symptom.Kind.OUTAGE
        ? blame.max(Symptom::count)
        : blame.sum(Symptom::count);
  }

  private String subject(Blame blame, Casualties casualties) {
    Symptom first = blame.first();
    return switch (blame.scope()) {
      case PATH -> path(first, soak::name);
      case HOST_PAIR -> path(first, soak::host);
      case BOTH_WAYS -> soak.name(first.sender()) + " ↔ " + soak.name(first.receiver());
      case HOSTS_BOTH_WAYS -> soak.host(first.sender()) + " ↔ " + soak.host(first.receiver());
      case RANK, HOST ->
          "%s was cut off from %s others"
              .formatted(
                  blame.scope() == Blame.Scope.HOST
                      ? soak.host(blame.rank())
                      : soak.name(blame.rank()),
                  blame.isolation(soak, casualties) < 1 ? "nearly all" : "all");
      case SENDER -> soak.name(first.sender()) + " is a bad sender";
      case RECEIVER -> soak.name(first.receiver()) + " is a bad receiver";
      case SENDING_HOST -> soak.host(first.sender()) + " is a bad sender";
      case RECEIVING_HOST -> soak.host(first.receiver()) + " is a bad receiver";
      case NETWORK -> "Nearly every path is bad";
    };
  }

  private static String complaint(Blame blame) {
    long count = count(blame);
    long among = blame.sum(Symptom::among);
    return switch (blame.first().kind()) {
      case WRONG_MESSAGES -> "wrong messages reached the application";
      case CUT_OFF -> "given up, though both ends were running,";
      case CORRUPTION -> Text.count(count, "checksum failure") + " in " + Text.bytes(among);
      case PREFLIGHT_FAILED -> "failing the preflight";
      case SILENT -> "no answer";
      case OUTAGE ->
          Text.count(count, "outage")
              + (count == 1 ? " of " : " of up to ")
              + duration(blame.max(Symptom::among));
      case ABANDONED -> "left for a better rail";
      case LOSS ->
          "heavy loss, %s%% of %s lost"
              .formatted(Text.number(100.0 * count / among), Text.count(among, "fragment"));
    };
  }

  private String evidence(Blame blame) {
    return switch (blame.scope()) {
      case PATH, BOTH_WAYS, HOSTS_BOTH_WAYS, RANK, HOST -> "";
      case HOST_PAIR -> ", between " + blame.symptoms().size() + " pairs of ranks";
      case SENDER, RECEIVER, NETWORK -> paths(blame, soak::name);
      case SENDING_HOST, RECEIVING_HOST -> paths(blame, soak::host);
    };
  }

  private static String paths(Blame blame, IntFunction<String> name) {
    return ", on " + some(blame.symptoms().stream().map(s -> path(s, name)).distinct().toList());
  }

  private static String path(Symptom symptom, IntFunction<String> name) {
    return name.apply(symptom.sender()) + " → " + name.apply(symptom.receiver());
  }
}
