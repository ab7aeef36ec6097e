package io.drpml.faultinject.scenario;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.drpml.Counter;
import io.drpml.Counters;
import io.drpml.faultinject.Words;
import io.drpml.faultinject.sim.Simulation;
import io.drpml.wire.AckHeader;
import io.drpml.wire.FragHeader;
import io.drpml.wire.FrameType;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Names the rare paths that a run took. */
public final class Coverage {
  /** Those that every run reaches, and those that only sockets or direct buffers can. */
  private static final ImmutableList<Counter> UNTOLD =
      ImmutableList.of(
          Counter.BUFFERS_REGISTERED,
          Counter.STRANGERS_REFUSED,
          Counter.RECONNECTIONS,
          Counter.ACKS_IGNORED,
          Counter.FRAMES_REFUSED,
          Counter.MESSAGES_SENT,
          Counter.MESSAGES_RECEIVED,
          Counter.BYTES_DELIVERED,
          Counter.FRAGMENTS_SENT,
          Counter.ACKS_SENT);

  private static final String OVERFLOW = "switch queue overflowed";

  private static final ImmutableMap<String, Predicate<Flight>> BY_FRAME =
      ImmutableMap.of(
          "vfrag of 64 fragments",
              flight -> flight.contents().fragments() == FragHeader.MAX_FRAGMENTS,
          "fragment above 31 resent",
              flight -> flight.isResend() && flight.address().fragment() >= Integer.SIZE,
          "fragment sent four times",
              flight -> flight.isResend() && flight.address().attempt() >= 4,
          "grant resent",
              flight -> flight.isResend() && flight.contents().type() == FrameType.GRANT,
          "window of vfrags full",
              flight -> flight.contents().masks().size() == AckHeader.MAX_MASKS,
          "nack lost",
              flight ->
                  flight.address().kind() == Address.Kind.NACK
                      && flight.fate() != Flight.Fate.INTACT,
          "fragment sliced", flight -> flight.contents().slice(),
          "resent on another rail than the first",
              flight -> flight.isResend() && flight.contents().rail() > 0);

  private Coverage() {}

  /** All that a trial can have {@linkplain Trial#reached reached}. */
  public static List<String> names() {
    return Stream.of(
            counters().map(Coverage::nameOf),
            Stream.of(OVERFLOW),
            BY_FRAME.keySet().stream(),
            Arrays.stream(Action.values()).map(Coverage::nameOf))
        .flatMap(names -> names)
        .toList();
  }

  static Set<String> of(Simulation sim, Trace trace) {
    Set<String> reached = new HashSet<>();
    for (int rank = 0; rank < sim.size(); rank++) {
      Counters counters = sim.counters(rank);
      counters()
          .filter(counter -> counters.get(counter) > 0)
          .map(Coverage::nameOf)
          .forEach(reached::add);
    }
    if (sim.queueDrops() > 0) {
      reached.add(OVERFLOW);
    }
    BY_FRAME.forEach(
        (name, isSuch) -> {
          if (trace.flights().stream().anyMatch(isSuch)) {
            reached.add(name);
          }
        });
    trace.flights().stream()
        .flatMap(flight -> flight.fault().stream())
        .map(Fault::action)
        .distinct()
        .map(Coverage::nameOf)
        .forEach(reached::add);
    return reached;
  }

  private static Stream<Counter> counters() {
    return Arrays.stream(Counter.values()).filter(counter -> !UNTOLD.contains(counter));
  }

  private static String nameOf(Counter counter) {
    return Words.wordFor(counter).replace('-', ' ');
  }

  private static String nameOf(Action action) {
    return "fault: " + Words.wordFor(action);
  }
}
