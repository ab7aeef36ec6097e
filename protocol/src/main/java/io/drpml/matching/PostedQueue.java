package io.drpml.matching;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Receives that wait for a message. Of those that match one, the earliest posted wins. */
public final class PostedQueue<R> {
  private final Lanes<R> lanes = new Lanes<>();
  private final int[] countByPattern = new int[Patterns.COUNT];
  private long nextOrder;

  /** The ticket is valid until the receive is taken or withdrawn. */
  public Entry<R> post(long context, int source, int tag, R receive) {
    Entry<R> entry = lanes.add(context, source, tag, receive);
    entry.order = nextOrder++;
    countByPattern[Patterns.of(source, tag)]++;
    return entry;
  }

  /** Removes and returns the receive that this message goes to. */
  public @Nullable R take(long context, int source, int tag) {
    Entry<R> earliest = null;
    for (int pattern = 0; pattern < Patterns.COUNT; pattern++) {
      if (countByPattern[pattern] > 0) {
        Entry<R> entry =
            lanes.first(context, Patterns.source(pattern, source), Patterns.tag(pattern, tag));
        if (entry != null && (earliest == null || entry.order < earliest.order)) {
          earliest = entry;
        }
      }
    }
    return earliest == null ? null : withdraw(earliest);
  }

  public R withdraw(Entry<R> ticket) {
    Lane<R> lane = requireNonNull(ticket.lane);
    countByPattern[Patterns.of(lane.source, lane.tag)]--;
    return lanes.remove(ticket);
  }

  /** The receives whose source, which may be the wildcard, passes the test. */
  public List<R> postedFor(IntPredicate source) {
    return lanes.entries(lane -> source.test(lane.source)).stream()
        .map(entry -> requireNonNull(entry.item))
        .toList();
  }
}
