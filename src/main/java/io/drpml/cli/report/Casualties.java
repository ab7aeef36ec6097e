package io.drpml.cli.report;

import io.drpml.cli.records.Ending;
import io.drpml.cli.records.Line;
import io.drpml.cli.records.Line.Event;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;

/** Tells the ranks that died from those that lived on where others could not hear them. */
final class Casualties {
  /** A rank that records for this long after it was given up was alive. */
  private static final long OUTLIVED_MILLIS = 5000;

  /** Why each lost rank is thought lost. */
  private final Map<Integer, String> reasons = new TreeMap<>();

  Casualties(SoakLog soak) {

    soak.events(Event.Kind.PEER_LOST)
        .sorted(Comparator.comparingLong(Event::time))
        .filter(
            event ->
                soak.rank(event.sender()).flatMap(log -> log.gaveUp(event.receiver())).isEmpty())
        .filter(event -> !wasOutlived(soak, event))
        .forEach(event -> reasons.putIfAbsent(event.sender(), event.detail()));
    for (RankLog log : soak.ranks()) {
      log.end()
          .filter(end -> end.ending() == Ending.FAILED)
          .map(Line.End::detail)
          .ifPresent(error -> reasons.put(log.rank(), error));
    }
  }

  private static boolean wasOutlived(SoakLog soak, Event loss) {
    long when = soak.rank(loss.receiver()).map(log -> log.elapsed(loss.time())).orElse(0L);
    return soak.rank(loss.sender())
        .filter(log -> log.duration() > when + (log.end().isPresent() ? 0 : OUTLIVED_MILLIS))
        .isPresent();
  }

  boolean includes(int rank) {
    return reasons.containsKey(rank);
  }

  Map<Integer, String> reasons() {
    return reasons;
  }
}
