package mpi;

import org.jspecify.annotations.Nullable;

/** A count that may pass the range of an int. */
public final class Count implements Comparable<Count> {
  private long count;

  public Count(long count) {
    this.count = count;
  }

  public long getCount() {
    return count;
  }

  public void setCount(long count) {
    this.count = count;
  }

  @Override
  public int compareTo(Count other) {
    return Long.compare(count, other.count);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Count that && count == that.count;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(count);
  }
}
