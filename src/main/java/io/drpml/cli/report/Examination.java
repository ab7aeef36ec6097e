package io.drpml.cli.report;

import io.drpml.PathStatus;
import io.drpml.cli.records.Line.Event;
import io.drpml.cli.records.Line.Row;
import io.drpml.cli.records.Stretch;
import io.drpml.cli.report.Symptom.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the symptoms that injected faults, lost ranks and a busy link do not explain. */
final class Examination {

  private static final int MIN_RESENDS = 200;
  private static final int TIMES_TYPICAL = 5;

  /** A frame that is hit, data or ACK, can cost a resend and some probes. */
  private static final int RESENDS_PER_FAULT = 3;

  private final SoakLog soak;
  private final Casualties casualties;
  private final double typicalShare;
  private final Breaks breaks;
  private final List<Symptom> symptoms = new ArrayList<>();

  Examination(SoakLog soak, Casualties casualties) {
    this.soak = soak;
    this.casualties = casualties;
    this.typicalShare = typicalShare();
    this.breaks = new Breaks(soak, casualties);
    symptoms.addAll(breaks.symptoms());
    soak.events(Event.Kind.WRONG_MESSAGE)
        .map(
            e ->
                new Symptom(
                    Kind.WRONG_MESSAGES, e.sender(), e.receiver(), "", 0, 0, e.time(), e.detail()))
        .forEach(symptoms::add);
    for (RankLog rank : soak.ranks()) {
      rank.paths().forEach(path -> examine(rank, path));
    }
  }

  /** The signs of one break make one symptom, of the gravest kind. */
  List<Symptom> symptoms() {
    List<Symptom> merged = new ArrayList<>();
    Map<List<?>, Symptom> broken = new LinkedHashMap<>();
    for (Symptom each : symptoms.stream().sorted(Comparator.comparing(Symptom::kind)).toList()) {
      if (each.kind().isBreak() || each.kind() == Kind.ABANDONED) {
        List<?> allRails = List.of(each.sender(), each.receiver(), "");
        broken.merge(
            broken.containsKey(allRails)
                ? allRails
                : List.of(each.sender(), each.receiver(), each.rail()),
            each,
            Symptom::absorbing);
      } else {
        merged.add(each);
      }
    }
    merged.addAll(broken.values());
    return merged;
  }

  Breaks breaks() {
    return breaks;
  }

  /** The share of fragments that the median path lost for no injected reason. */
  double typicalLoss() {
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
                                            path.latest().fragmentsLost() - explained(rank, path))
                                    / path.latest().fragmentsSent()))
            .sorted()
            .toArray();
    return shares.length == 0 ? 0 : shares[(shares.length - 1) / 2];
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
    Stretch stretch = path.latest().worstLoss();

    if (isLossy(rank, path)) {
      addOutward(Kind.LOSS, rank, row, stretch.lost(), stretch.sent(), stretch.since());
    } else if (row.state() == PathStatus.State.DAMAGING && explained(rank, path) == 0) {
      addOutward(Kind.ABANDONED, rank, row, 0, 0, path.stateSince());
    }
  }

  private void addOutward(Kind kind, RankLog rank, Row row, long count, long among, long since) {
    symptoms.add(new Symptom(kind, rank.rank(), row.peer(), row.rail(), count, among, since, ""));
  }

  private boolean isLossy(RankLog rank, PathLog path) {
    Stretch stretch = path.latest().worstLoss();
    long natural = stretch.lost() - explained(rank, path);
    double backShare =
        soak.otherEnd(rank, path).map(end -> end.latest().worstLoss().share()).orElse(0.0);
    return path.latest().state() != PathStatus.State.FAILED
        && stretch.lasted()
        && natural >= MIN_RESENDS
        && natural >= stretch.sent() * Math.max(Stretch.LOSSY, TIMES_TYPICAL * typicalShare)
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
