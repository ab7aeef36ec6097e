package io.drpml.faultinject.diagram;

import io.drpml.faultinject.scenario.Address;
import io.drpml.faultinject.scenario.Flight;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The arrows that are worth drawing: runs of fragments are joined, and idle pings left out. */
final class Story {
  final List<Arrow> arrows = new ArrayList<>();

  /** Pings, and answers to them that say nothing new. */
  int idleFrames;

  /** By source, destination and number. */
  private final Map<List<Integer>, Integer> fragmentCounts = new HashMap<>();

  private final Map<List<Integer>, Way> ways = new HashMap<>();

  /** What has been seen of one direction of a link. */
  private static final class Way {
    int lastArrow = -1;
    int pingsInARow;
    long idlePingNanos = -1;
    @Nullable Flight lastAck;
  }

  Story(List<Flight> flights) {
    flights.forEach(this::add);
  }

  private void add(Flight flight) {
    Address at = flight.address();
    Way way = way(at.source(), at.destination());
    if (flight.fault().isEmpty() && isIdle(flight, way)) {
      idleFrames++;
      return;
    }
    if (at.kind() == Address.Kind.VFRAG) {
      way.pingsInARow = 0;
      fragmentCounts.put(
          List.of(at.source(), at.destination(), at.number()), flight.contents().fragments());
    } else if (at.kind() == Address.Kind.ACK && flight.fate() == Flight.Fate.INTACT) {
      way.lastAck = flight;
    }
    if (way.lastArrow == arrows.size() - 1
        && way.lastArrow >= 0
        && continues(arrows.get(way.lastArrow).last(), flight)) {
      arrows.set(way.lastArrow, new Arrow(arrows.get(way.lastArrow).first(), flight, List.of()));
    } else {
      way.lastArrow = arrows.size();
      arrows.add(new Arrow(flight, flight, masksOf(flight)));
    }
  }

  private boolean isIdle(Flight flight, Way way) {
    Address at = flight.address();
    if (at.kind() == Address.Kind.PING && ++way.pingsInARow > 1) {
      way.idlePingNanos = flight.arrivedNanos();
      return true;
    }
    Flight before = way.lastAck;
    return at.kind() == Address.Kind.ACK
        && way(/* source= */ at.destination(), /* destination= */ at.source()).idlePingNanos
            == flight.sentNanos()
        && before != null
        && before.address().number() == at.number()
        && before.contents().masks().equals(flight.contents().masks());
  }

  private static boolean continues(Flight before, Flight flight) {
    Address last = before.address();
    Address next = flight.address();
    return next.kind() == Address.Kind.VFRAG
        && last.kind() == next.kind()
        && last.number() == next.number()
        && last.fragment() + 1 == next.fragment()
        && last.attempt() == next.attempt()
        && before.contents().rail() == flight.contents().rail()
        && before.fate() == flight.fate()
        && Stream.of(before, flight).allMatch(each -> each.fault().isEmpty() && !each.isCopy());
  }

  private List<List<Boolean>> masksOf(Flight ack) {
    Address at = ack.address();
    List<List<Boolean>> masks = new ArrayList<>();
    for (long mask : ack.contents().masks()) {
      int fragments =
          fragmentCounts.getOrDefault(
              List.of(at.destination(), at.source(), at.number() + masks.size()), 1);
      masks.add(IntStream.range(0, fragments).mapToObj(bit -> (mask >>> bit & 1) != 0).toList());
    }
    return masks;
  }

  private Way way(int source, int destination) {
    return ways.computeIfAbsent(List.of(source, destination), link -> new Way());
  }
}
