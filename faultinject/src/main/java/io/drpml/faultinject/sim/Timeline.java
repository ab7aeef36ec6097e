package io.drpml.faultinject.sim;

import static com.google.common.base.Verify.verify;
import static io.drpml.transport.Transport.NEVER;

import java.util.Arrays;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Virtual time: events run in order of time, and at the same time in the order scheduled. */
final class Timeline {
  /** Far more than the largest job has cause for. */
  private static final int MAX_EVENTS_AT_ONCE = 2_000_000;

  /**
   * A binary heap. Each event knows its place, so a timer can be moved and leaves nothing stale.
   */
  private Event[] heap = new Event[64];

  private int size;
  private long nowNanos;
  private long nextOrder;

  /** Something that is scheduled at most once at a time. */
  abstract static class Event {
    private long nanos = NEVER;
    private long order;
    private int place = -1;
    private @Nullable Lane lane;
    private @Nullable Event follower;

    abstract void run();

    private boolean precedes(Event other) {
      return nanos != other.nanos ? nanos < other.nanos : order < other.order;
    }
  }

  /** Events that are due in the order of their coming. Only the first takes a place in the heap. */
  static final class Lane {
    private @Nullable Event last;
  }

  long nowNanos() {
    return nowNanos;
  }

  boolean isEmpty() {
    return size == 0;
  }

  /** Whether {@link #scheduleBy} would change nothing. */
  boolean isDueBy(long deadline, Event event) {
    return event.nanos <= Math.max(deadline, nowNanos);
  }

  void schedule(long nanos, Runnable action) {
    scheduleBy(
        nanos,
        new Event() {
          @Override
          void run() {
            action.run();
          }
        });
  }

  /** An event that is scheduled already can only become earlier. {@code NEVER} does nothing. */
  void scheduleBy(long deadline, Event event) {
    long nanos = Math.max(deadline, nowNanos);
    if (nanos >= event.nanos) {
      return;
    }
    event.nanos = nanos;
    event.order = nextOrder++;
    raise(event, event.place < 0 ? newPlace() : event.place);
  }

  /** The event must not be scheduled, nor due before now or before the lane's last. */
  void append(Lane lane, long nanos, Event event) {
    event.nanos = nanos;
    event.order = nextOrder++;
    event.lane = lane;
    if (lane.last == null) {
      raise(event, newPlace());
    } else {
      lane.last.follower = event;
    }
    lane.last = event;
  }

  /** Returns whether the goal was met by the deadline; if not, the time is then the deadline. */
  boolean runUntil(BooleanSupplier goal, long deadline) {
    for (int atOnce = 0; !goal.getAsBoolean(); ) {
      if (size == 0 || heap[0].nanos > deadline) {
        nowNanos = Math.max(nowNanos, deadline);
        return false;
      }
      atOnce = heap[0].nanos == nowNanos ? atOnce + 1 : 0;
      verify(
          atOnce < MAX_EVENTS_AT_ONCE,
          "virtual time stands still while events keep causing each other");
      takeFirst().run();
    }
    return true;
  }

  private Event takeFirst() {
    Event first = heap[0];
    Event filler = first.follower;
    if (filler == null) {
      filler = heap[--size];
      if (first.lane != null) {
        first.lane.last = null;
      }
    }
    int hole = 0;
    for (int child = 1; child < size; child = 2 * hole + 1) {
      child += child + 1 < size && heap[child + 1].precedes(heap[child]) ? 1 : 0;
      put(heap[child], hole);
      hole = child;
    }
    raise(filler, hole);
    nowNanos = first.nanos;
    first.nanos = NEVER;
    first.place = -1;
    first.lane = null;
    first.follower = null;
    return first;
  }

  private int newPlace() {
    if (size == heap.length) {
      heap = Arrays.copyOf(heap, 2 * size);
    }
    return size++;
  }

  private void raise(Event event, int from) {
    int place = from;
    for (; place > 0 && event.precedes(heap[(place - 1) / 2]); place = (place - 1) / 2) {
      put(heap[(place - 1) / 2], place);
    }
    put(event, place);
  }

  private void put(Event event, int place) {
    heap[place] = event;
    event.place = place;
  }
}
