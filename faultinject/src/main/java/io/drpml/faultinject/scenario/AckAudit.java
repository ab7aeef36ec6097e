package io.drpml.faultinject.scenario;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Holds receivers to answering each fragment, duplicates included. Pings would get a sender its ACK
 * in the end, so nothing but the frames shows that one was not given.
 */
final class AckAudit {
  /** Ten times the longest that an ACK may be put off. */
  private static final long MAX_WAIT_NANOS = 1_000_000;

  private AckAudit() {}

  /** Ranks that were paused or crashed are not held to it. */
  static Optional<Flight> firstUnanswered(Trace trace, List<Fault> faults) {
    List<Flight> flights = trace.flights();
    if (flights.isEmpty()
        || trace.isFull()
        || faults.stream().anyMatch(fault -> fault.action() == Action.CRASH)) {
      return Optional.empty();
    }
    Set<Integer> paused =
        faults.stream()
            .filter(fault -> fault.action() == Action.PAUSE)
            .map(fault -> fault.address().destination())
            .collect(Collectors.toSet());
    Map<List<Integer>, TreeSet<Long>> acks = new HashMap<>();
    for (Flight flight : flights) {
      if (flight.address().kind() == Address.Kind.ACK && !flight.isCopy()) {
        acks.computeIfAbsent(
                List.of(flight.address().destination(), flight.address().source()),
                link -> new TreeSet<>())
            .add(flight.sentNanos());
      }
    }
    long judgedUntil = flights.get(flights.size() - 1).sentNanos() - MAX_WAIT_NANOS;
    return flights.stream()
        .filter(
            flight ->
                flight.address().kind() == Address.Kind.VFRAG
                    && !flight.contents().slice()
                    && flight.fate() == Flight.Fate.INTACT)
        .filter(
            flight ->
                flight.arrivedNanos() < judgedUntil
                    && !paused.contains(flight.address().destination()))
        .filter(
            flight ->
                acks.getOrDefault(
                        List.of(flight.address().source(), flight.address().destination()),
                        new TreeSet<>())
                    .subSet(flight.arrivedNanos(), flight.arrivedNanos() + MAX_WAIT_NANOS)
                    .isEmpty())
        .findFirst();
  }
}
