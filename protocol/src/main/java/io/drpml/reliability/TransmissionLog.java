package io.drpml.reliability;

/**
 * When each numbered transmission left, and what it carried. A mask cannot say which copy of a
 * fragment arrived; these numbers can.
 *
 * <p>It keeps the transmissions that are not yet judged, and at least as many before them.
 */
final class TransmissionLog {
  /** In place of a vfrag id: a ping, or a fragment that has since been scheduled again. */
  static final long NOTHING = -1;

  private static final int MIN_ENTRIES = 8;
  private static final int SENT_NANOS = 0;
  private static final int BYTES_THROUGH = 1;
  private static final int VFRAG = 2;
  private static final int INDEX = 3;
  private static final int LEFT_NANOS = 4;
  private static final int FIELDS = 5;

  private long[] entries = new long[MIN_ENTRIES * FIELDS];
  private long oldest;
  private long unjudged;
  private long unstamped;
  private long next;
  private int capacity = MIN_ENTRIES;
  private long totalBytes;

  TransmissionLog(long first) {
    oldest = first;
    unjudged = first;
    unstamped = first;
    next = first;
  }

  /** The number of the next transmission. */
  long next() {
    return next;
  }

  /** The first transmission that is not yet known to be either delivered or lost. */
  long unjudged() {
    return unjudged;
  }

  void judgeBefore(long number) {
    unjudged = number;
  }

  long totalBytes() {
    return totalBytes;
  }

  boolean holds(long number) {
    return number >= oldest && number < next;
  }

  void add(long nowNanos, long vfrag, int index, int bytes) {
    if (2 * (next - unjudged) >= capacity) {
      resize(2 * capacity);
    }
    totalBytes += bytes;
    int at = slot(next++);
    entries[at + SENT_NANOS] = nowNanos;
    entries[at + BYTES_THROUGH] = totalBytes;
    entries[at + VFRAG] = vfrag;
    entries[at + INDEX] = index;
    oldest = Math.max(oldest, next - capacity);
  }

  /** Notes that all transmissions have left by now. Returns whether there were new ones. */
  boolean stampDepartures(long nowNanos) {
    boolean any = unstamped < next;
    for (; unstamped < next; unstamped++) {
      entries[slot(unstamped) + LEFT_NANOS] = nowNanos;
    }
    return any;
  }

  /** A transmission left between its {@link #sentNanos} and this. */
  long leftNanos(long number) {
    return entries[slot(number) + LEFT_NANOS];
  }

  long sentNanos(long number) {
    return entries[slot(number) + SENT_NANOS];
  }

  /** The bytes of this transmission and of all before it. */
  long bytesThrough(long number) {
    return entries[slot(number) + BYTES_THROUGH];
  }

  long vfrag(long number) {
    return entries[slot(number) + VFRAG];
  }

  int index(long number) {
    return (int) entries[slot(number) + INDEX];
  }

  void forgetFragment(long number) {
    entries[slot(number) + VFRAG] = NOTHING;
  }

  /** Gives back the memory of a past burst. */
  void trim() {
    if (unjudged == next && capacity > MIN_ENTRIES) {
      resize(MIN_ENTRIES);
    }
  }

  private void resize(int newCapacity) {
    long[] resized = new long[newCapacity * FIELDS];
    oldest = Math.max(oldest, next - newCapacity);
    for (long number = oldest; number < next; number++) {
      System.arraycopy(
          entries, slot(number), resized, ((int) number & (newCapacity - 1)) * FIELDS, FIELDS);
    }
    entries = resized;
    capacity = newCapacity;
  }

  private int slot(long number) {
    return ((int) number & (capacity - 1)) * FIELDS;
  }
}
