package io.drpml.matching;

import static java.util.Objects.requireNonNull;

import io.drpml.transport.Recycler;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * First-in, first-out queues by context, source and tag. Every step takes constant time, and none
 * allocates in steady use, which a map with key objects could not offer. No lane is empty.
 */
final class Lanes<T> {
  private final Recycler<Lane<T>> spareLanes = new Recycler<>(Lane::new);
  private final Recycler<Entry<T>> spareEntries = new Recycler<>(Entry::new);
  private @Nullable Lane<T>[] buckets = newBuckets(16);
  private int laneCount;

  /** Messages come in runs of one kind, so the last lane found is mostly the next one wanted. */
  private @Nullable Lane<T> recent;

  @Nullable Entry<T> first(long context, int source, int tag) {
    Lane<T> lane = laneCount == 0 ? null : find(context, source, tag);
    return lane == null ? null : lane.first;
  }

  Entry<T> add(long context, int source, int tag, T item) {
    Lane<T> lane = find(context, source, tag);
    if (lane == null) {
      lane = addLane(context, source, tag);
    }
    Entry<T> entry = spareEntries.take();
    entry.item = item;
    entry.lane = lane;
    entry.previous = lane.last;
    entry.next = null;
    if (lane.last == null) {
      lane.first = entry;
    } else {
      lane.last.next = entry;
    }
    lane.last = entry;
    return entry;
  }

  /** The entry must not be used again. */
  T remove(Entry<T> entry) {
    Lane<T> lane = requireNonNull(entry.lane);
    if (entry.previous == null) {
      lane.first = entry.next;
    } else {
      entry.previous.next = entry.next;
    }
    if (entry.next == null) {
      lane.last = entry.previous;
    } else {
      entry.next.previous = entry.previous;
    }
    if (lane.first == null) {
      removeLane(lane);
    }
    T item = requireNonNull(entry.item);
    entry.item = null;
    entry.lane = null;
    entry.next = null;
    entry.previous = null;
    entry.sibling = null;
    spareEntries.give(entry);
    return item;
  }

  /** Every entry of the lanes that pass the test. Takes time in proportion to all lanes. */
  List<Entry<T>> entries(Predicate<Lane<T>> wanted) {
    List<Entry<T>> found = new ArrayList<>();
    for (Lane<T> bucket : buckets) {
      for (Lane<T> lane = bucket; lane != null; lane = lane.nextInBucket) {
        for (Entry<T> entry = wanted.test(lane) ? lane.first : null;
            entry != null;
            entry = entry.next) {
          found.add(entry);
        }
      }
    }
    return found;
  }

  private @Nullable Lane<T> find(long context, int source, int tag) {
    if (recent != null && recent.isFor(context, source, tag)) {
      return recent;
    }
    Lane<T> lane = buckets[bucket(context, source, tag)];
    while (lane != null && !lane.isFor(context, source, tag)) {
      lane = lane.nextInBucket;
    }
    recent = lane;
    return lane;
  }

  private Lane<T> addLane(long context, int source, int tag) {
    if (++laneCount > buckets.length / 2) {
      grow();
    }
    Lane<T> lane = spareLanes.take();
    lane.context = context;
    lane.source = source;
    lane.tag = tag;
    link(lane);
    return lane;
  }

  private void link(Lane<T> lane) {
    int bucket = bucket(lane.context, lane.source, lane.tag);
    lane.nextInBucket = buckets[bucket];
    buckets[bucket] = lane;
  }

  private void removeLane(Lane<T> lane) {
    int bucket = bucket(lane.context, lane.source, lane.tag);
    Lane<T> before = requireNonNull(buckets[bucket]);
    if (before == lane) {
      buckets[bucket] = lane.nextInBucket;
    } else {
      while (before.nextInBucket != lane) {
        before = requireNonNull(before.nextInBucket);
      }
      before.nextInBucket = lane.nextInBucket;
    }
    lane.nextInBucket = null;
    recent = null;
    laneCount--;
    spareLanes.give(lane);
  }

  private void grow() {
    @Nullable Lane<T>[] old = buckets;
    buckets = newBuckets(2 * old.length);
    for (Lane<T> bucket : old) {
      for (Lane<T> lane = bucket; lane != null; ) {
        Lane<T> next = lane.nextInBucket;
        link(lane);
        lane = next;
      }
    }
  }

  /** Fibonacci hashing: the top bits of the product depend on every bit of the key. */
  private int bucket(long context, int source, int tag) {
    long key = context * 0xD1B54A32D192ED03L + ((long) source << Integer.SIZE) + tag;
    return (int) ((key * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(buckets.length - 1L));
  }

  @SuppressWarnings("unchecked")
  private static <T> @Nullable Lane<T>[] newBuckets(int count) {
    return (Lane<T>[]) new Lane<?>[count];
  }
}
