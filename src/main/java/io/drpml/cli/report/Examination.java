package io.drpml.cli.report;

import io.drpml.PathStatus;
import io.drpml.cli.records.Line.Event;
import io.drpml.cli.records.Line.Row;
import io.drpml.cli.report.PathLog.Stretch;
import io.drpml.cli.report.Symptom.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the symptoms that injected faults, lost ranks and a busy link do not explain. */
final class Examination {
  /** A pause or a burst causes needless resends, but not for long and not on one path alone. */
  private static final int MIN_LOSSY_INTERVALS = 3;

  private static final long MIN_LOSSY_MILLIS = 30_000;
  private static final int MIN_RESENDS = 200;
  private static final int TIMES_TYPICAL = 5;

  /** A frame that is hit, data or ACK, can cost a resend and some probes. */
  private static final int RESENDS_PER_FAULT = 3;

  private final SoakLog soak;
  private final Casualties casualties;
  private final double typicalShare;
  private final List<Symptom> symptoms = new ArrayList<>();

  Examination(SoakLog soak, Casualties casualties) {
    this.soak = soak;
    this.casualties = casualties;
    this.typicalShare = typicalShare();
    addEvents(Event.Kind.WRONG_MESSAGE, Kind.WRONG_MESSAGES);
    addEvents(Event.Kind.PEER_LOST, Kind.CUT_OFF);
    addEvents(Event.Kind.PREFLIGHT_FAILED, Kind.PREFLIGHT_FAILED);
    for (RankLog rank : soak.ranks()) {
      rank.paths().forEach(path -> examine(rank, path));
    }
  }

  List<Symptom> symptoms() {
    return symptoms;
  }

  /** The share of fragments that the median path sent again for no injected reason. */
  double typicalResends() {
    return typicalShare;
  }

  private double typicalShare() {
    double[] shares =
        soak.ranks().stream()
            .flatMapToDouble(
                rank ->
                    rank.paths()
                        .filter(path -> path.latest().fragmentsSent() > 0)
                        .mapToDouble(
                            path ->
                                (double)
                                        Math.max(
                                            0,
                                            path.latest().retransmitted() - explained(rank, path))
                                    / path.latest().fragmentsSent()))
            .sorted()
            .toArray();
    return shares.length == 0 ? 0 : shares[(shares.length - 1) / 2];
  }

  private void addEvents(Event.Kind recorded, Kind kind) {
    Set<List<?>> seen = new HashSet<>();
    soak.events(recorded)
        .filter(event -> kind == Kind.WRONG_MESSAGES || !casualties.includes(event.sender()))
        .filter(event -> kind != Kind.PREFLIGHT_FAILED || !casualties.includes(event.receiver()))
        .filter(event -> seen.add(List.of(event.sender(), event.receiver(), event.rail())))
        .map(e -> new Symptom(kind, e.sender(), e.receiver(), e.rail(), 0, 0, e.time(), e.detail()))
        .forEach(symptoms::add);
  }

  private void examine(RankLog rank, PathLog path) {
    Row row = path.latest();
    Optional<PathLog> otherEnd = soak.otherEnd(rank, path);
    long damaged = soak.naturalFailures(rank, path);
    if (damaged > 0) {
      // Among injected failures, there is no telling which was the first natural one.
      boolean mixed = otherEnd.filter(end -> end.latest().corrupted() > 0).isPresent();
      long since = mixed ? 0 : row.firstFailure();
      symptoms.add(
          new Symptom(
              Kind.CORRUPTION,
              row.peer(),
              rank.rank(),
              row.rail(),
              damaged,
              row.bytesReceived(),
              since,
              ""));
    }
    // Damage on the way back hits this path's ACKs, and so makes it look bad too.
    if (damaged > 0 || casualties.includes(row.peer())) {
      return;
    }
    Stretch stretch = path.worstStretch();
    if (isSilent(rank, path)
        && !path.isSmothered()
        && otherEnd.filter(PathLog::isSmothered).isEmpty()) {
      addOutward(Kind.SILENT, rank, row, 0, 0, path.stateSince());
    } else if (isLossy(rank, path)) {
      addOutward(Kind.LOSS, rank, row, stretch.resent(), stretch.sent(), stretch.since());
    } else if (row.state() == PathStatus.State.DAMAGING && explained(rank, path) == 0) {
      addOutward(Kind.ABANDONED, rank, row, 0, 0, path.stateSince());
    }
  }

  private void addOutward(Kind kind, RankLog rank, Row row, long count, long among, long since) {
    symptoms.add(new Symptom(kind, rank.rank(), row.peer(), row.rail(), count, among, since, ""));
  }

  /** A peer that pauses is silent for a moment, and on every rail. */
  private static boolean isSilent(RankLog rank, PathLog path) {
    return path.latest().state() == PathStatus.State.SILENT
        && (path.stateHasLasted()
            || rank.pathsTo(path.latest().peer()).stream()
                .anyMatch(rail -> rail.latest().state() == PathStatus.State.ACTIVE));
  }

  private boolean isLossy(RankLog rank, PathLog path) {
    Stretch stretch = path.worstStretch();
    long natural = stretch.resent() - explained(rank, path);
    double backShare = soak.otherEnd(rank, path).map(end -> end.worstStretch().share()).orElse(0.0);
    return path.latest().state() != PathStatus.State.FAILED
        && (stretch.intervals() >= MIN_LOSSY_INTERVALS
            || stretch.until() - stretch.since() >= MIN_LOSSY_MILLIS)
        && natural >= MIN_RESENDS
        && natural >= stretch.sent() * Math.max(PathLog.LOSSY, TIMES_TYPICAL * typicalShare)
        && 2 * stretch.share() > backShare;
  }

  /** The resends that injected faults, and damage that the peer has counted, may have caused. */
  private long explained(RankLog rank, PathLog path) {
    long atPeer =
        soak.otherEnd(rank, path)
            .map(end -> end.injected() + end.latest().checksumFailures())
            .orElse(0L);
    return RESENDS_PER_FAULT * (path.injected() + atPeer);
  }
}
