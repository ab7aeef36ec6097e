package io.drpml.cli.report;

import io.drpml.PathStatus;
import io.drpml.cli.records.Line.Event;
import io.drpml.cli.records.Line.Row;
import io.drpml.cli.records.Spells;
import io.drpml.cli.report.Symptom.Kind;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Finds the directed paths that stopped carrying frames, for a while or for good. Silence is blamed
 * on the direction in which nothing arrived, and only while its sender was trying.
 */
final class Breaks {
  /** Two ranks measure one silence this differently, and a rail takes a moment to recover. */
  private static final long SLACK_MILLIS = 3000;

  /** A peer was last heard up to one sample before it fell silent. */
  private static final long SAMPLE_MILLIS = 1500;

  private final SoakLog soak;
  private final Casualties casualties;
  private final List<Symptom> symptoms = new ArrayList<>();
  private final Set<Integer> paused = new TreeSet<>();
  private final Set<String> injectedCuts = new LinkedHashSet<>();

  Breaks(SoakLog soak, Casualties casualties) {
    this.soak = soak;
    this.casualties = casualties;
    soak.events(Event.Kind.UNACKNOWLEDGED).forEach(event -> add(Kind.CUT_OFF, event));
    soak.events(Event.Kind.PEER_LOST)
        .filter(event -> !isEcho(event))
        .forEach(event -> add(Kind.CUT_OFF, event));
    soak.events(Event.Kind.PREFLIGHT_FAILED).forEach(event -> add(Kind.PREFLIGHT_FAILED, event));
    for (RankLog rank : soak.ranks()) {
      rank.paths().forEach(path -> examine(rank, path));
    }
  }

  /** There may be several for one path. */
  List<Symptom> symptoms() {
    return symptoms;
  }

  /** The ranks whose own pauses explain why others did not hear them. */
  Set<Integer> paused() {
    return paused;
  }

  /** The paths that injected faults kept silent until they were given up. */
  Set<String> injectedCuts() {
    return injectedCuts;
  }

  private void add(Kind kind, Event event) {
    int sender = event.sender();
    int receiver = event.receiver();
    if (casualties.includes(sender) || casualties.includes(receiver)) {
      return;
    }
    if (rails(sender, receiver)
        .filter(row -> event.rail().isEmpty() || row.rail().equals(event.rail()))
        .anyMatch(row -> row.blackouts().openMillis() > 0)) {
      if (kind == Kind.CUT_OFF) {
        injectedCuts.add(soak.name(sender) + " → " + soak.name(receiver));
      }
    } else {
      String firstSentence = event.detail().replaceFirst("\\.( .*)?$", "");
      symptoms.add(
          new Symptom(kind, sender, receiver, event.rail(), 0, 0, event.time(), firstSentence));
    }
  }

  /** A rank that has given a peer up sends it nothing more, so the peer gives up in turn. */
  private boolean isEcho(Event loss) {
    RankLog receiver = soak.rank(loss.receiver()).orElse(null);
    if (receiver == null) {
      return false;
    }
    long lastHeard =
        rails(loss.receiver(), loss.sender())
            .filter(row -> row.framesReceived() > 0)
            .mapToLong(
                row -> row.outages().openMillis() > 0 ? row.outages().openSince() : loss.time())
            .max()
            .orElse(receiver.start());
    return soak.rank(loss.sender())
        .flatMap(sender -> sender.gaveUp(loss.receiver()))
        .filter(when -> when < receiver.elapsed(loss.time()))
        .filter(when -> when < receiver.elapsed(lastHeard) + SAMPLE_MILLIS)
        .isPresent();
  }

  private void examine(RankLog rank, PathLog path) {
    Row row = path.latest();
    RankLog peer = soak.rank(row.peer()).orElse(null);
    List<Spells> causes = new ArrayList<>(List.of(row.blackouts()));
    soak.otherEnd(rank, path).ifPresent(end -> causes.add(end.latest().blackouts()));
    if (peer == null
        || causes.stream().anyMatch(c -> c.openMillis() >= Spells.MIN_BLACKOUT_MILLIS)) {
      return;
    }
    Spells pauses = peer.latest().pauses();
    causes.add(pauses);
    long excused = causes.stream().mapToLong(Spells::count).sum();
    long excusedMillis =
        excused == 0
            ? 0
            : SLACK_MILLIS + causes.stream().mapToLong(Spells::longestMillis).max().orElseThrow();
    Spells outages = row.outages();
    if (outages.count() > excused || outages.longestMillis() > excusedMillis) {
      long count = Math.max(1, outages.count() - excused);
      boolean firstIsExcused =
          causes.stream()
              .anyMatch(cause -> Math.abs(cause.first() - outages.first()) < SLACK_MILLIS);
      long since = firstIsExcused && outages.count() > 1 ? 0 : outages.first();
      addInward(Kind.OUTAGE, rank, row, count, outages.longestMillis(), since);
    } else if (outages.count() > 0 && pauses.count() > 0) {
      paused.add(peer.rank());
    }
    if (casualties.includes(peer.rank()) || casualties.includes(rank.rank())) {
      return;
    }
    if (outages.openMillis() >= Math.max(Spells.MIN_OUTAGE_MILLIS, excusedMillis)) {
      long trying = peer.gaveUp(rank.rank()).orElse(peer.duration());
      if (trying >= rank.elapsed(outages.openSince()) + SLACK_MILLIS) {
        addInward(Kind.SILENT, rank, row, 0, 0, outages.openSince());
      }
    } else if (outages.openMillis() == 0 && isUnanswered(rank, path)) {
      if (row.framesReceived() == 0) {
        addInward(Kind.SILENT, rank, row, 0, 0, path.stateSince());
      } else {
        symptoms.add(
            new Symptom(
                Kind.SILENT, rank.rank(), row.peer(), row.rail(), 0, 0, path.stateSince(), ""));
      }
    }
  }

  private void addInward(Kind kind, RankLog rank, Row row, long count, long among, long since) {
    symptoms.add(new Symptom(kind, row.peer(), rank.rank(), row.rail(), count, among, since, ""));
  }

  /** A peer that pauses is silent for a moment, and on every rail. */
  private boolean isUnanswered(RankLog rank, PathLog path) {
    return path.latest().state() == PathStatus.State.SILENT
        && path.latest().blackouts().openMillis() == 0
        && (path.stateHasLasted()
            || rails(rank.rank(), path.latest().peer())
                .anyMatch(rail -> rail.state() == PathStatus.State.ACTIVE));
  }

  private Stream<Row> rails(int rank, int peer) {
    return soak.rank(rank).stream().flatMap(log -> log.pathsTo(peer).stream()).map(PathLog::latest);
  }
}
