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
  private static final int FIELDS = 4;

  private long[] entries = new long[MIN_ENTRIES * FIELDS];
  private long oldest;
  private long unjudged;
  private long next;
  private long totalBytes;

  TransmissionLog(long first) {
    oldest = first;
    unjudged = first;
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
    if (2 * (next - unjudged) >= capacity()) {
      resize(2 * capacity());
    }
    totalBytes += bytes;
    int at = slot(next++);
    entries[at + SENT_NANOS] = nowNanos;
    entries[at + BYTES_THROUGH] = totalBytes;
    entries[at + VFRAG] = vfrag;
    entries[at + INDEX] = index;
    oldest = Math.max(oldest, next - capacity());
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
    if (unjudged == next && capacity() > MIN_ENTRIES) {
      resize(MIN_ENTRIES);
    }
  }

  private void resize(int capacity) {
    long[] resized = new long[capacity * FIELDS];
    oldest = Math.max(oldest, next - capacity);
    for (long number = oldest; number < next; number++) {
      System.arraycopy(
          entries, slot(number), resized, ((int) number & (capacity - 1)) * FIELDS, FIELDS);
    }
    entries = resized;
  }

  private int capacity() {
    return entries.length / FIELDS;
  }

  private int slot(long number) {
    return ((int) number & (capacity() - 1)) * FIELDS;
  }
}
