package io.drpml.faultinject.sim;

import java.util.PriorityQueue;
import java.util.function.BooleanSupplier;

/** Virtual time: events run in order of time, and at the same time in the order scheduled. */
final class Timeline {
  private final PriorityQueue<Event> events = new PriorityQueue<>();
  private long nowNanos;
  private long nextOrder;

  private record Event(long nanos, long order, Runnable action) implements Comparable<Event> {
    @Override
    public int compareTo(Event other) {
      return nanos != other.nanos
          ? Long.compare(nanos, other.nanos)
          : Long.compare(order, other.order);
    }
  }

  long nowNanos() {
    return nowNanos;
  }

  boolean isEmpty() {
    return events.isEmpty();
  }

  void schedule(long nanos, Runnable action) {
    events.add(new Event(Math.max(nanos, nowNanos), nextOrder++, action));
  }

  /** Returns whether the goal was met by the deadline; if not, the time is then the deadline. */
  boolean runUntil(BooleanSupplier goal, long deadline) {
    while (!goal.getAsBoolean()) {
      if (events.isEmpty() || events.element().nanos() > deadline) {
        nowNanos = deadline;
        return false;
      }
      Event event = events.remove();
      nowNanos = event.nanos();
      event.action().run();
    }
    return true;
  }
}
