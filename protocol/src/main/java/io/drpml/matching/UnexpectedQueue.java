package io.drpml.matching;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Messages that wait for a receive. Each stands in the lane of every pattern that matches it, so
 * the head of one lane is always the answer, and no message overtakes another.
 */
public final class UnexpectedQueue<M> {
  private final Lanes<M> lanes = new Lanes<>();

  public void add(long context, int source, int tag, M message) {
    Entry<M> first = lanes.add(context, source, tag, message);
    Entry<M> last = first;
    for (int pattern = 1; pattern < Patterns.COUNT; pattern++) {
      last.sibling =
          lanes.add(context, Patterns.source(pattern, source), Patterns.tag(pattern, tag), message);
      last = last.sibling;
    }
    last.sibling = first;
  }

  /** The earliest message that this receive matches. */
  public @Nullable M peek(long context, int source, int tag) {
    Entry<M> entry = lanes.first(context, source, tag);
    return entry == null ? null : entry.item;
  }

  /** Removes and returns the earliest message that this receive matches. */
  public @Nullable M take(long context, int source, int tag) {
    Entry<M> entry = lanes.first(context, source, tag);
    return entry == null ? null : remove(entry);
  }

  /** Removes and returns the messages that pass the test. */
  public List<M> removeIf(Predicate<M> unwanted) {
    List<M> removed = new ArrayList<>();
    for (Entry<M> entry :
        lanes.entries(lane -> Patterns.of(lane.source, lane.tag) == Patterns.COUNT - 1)) {
      if (unwanted.test(requireNonNull(entry.item))) {
        removed.add(remove(entry));
      }
    }
    return removed;
  }

  private M remove(Entry<M> any) {
    Entry<M> entry = any;
    for (int i = 1; i < Patterns.COUNT; i++) {
      Entry<M> sibling = requireNonNull(entry.sibling);
      lanes.remove(entry);
      entry = sibling;
    }
    return lanes.remove(entry);
  }
}
