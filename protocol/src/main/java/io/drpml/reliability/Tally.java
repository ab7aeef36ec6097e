package io.drpml.reliability;

import io.drpml.Counter;
import io.drpml.Counters;

/** A rank's running counts. */
public final class Tally {
  private final long[] counts = new long[Counter.values().length];

  public void count(Counter counter) {
    add(counter, 1);
  }

  @SuppressWarnings("EnumOrdinal")
  public void add(Counter counter, long amount) {
    counts[counter.ordinal()] += amount;
  }

  public Counters snapshot() {
    return new Counters(counts);
  }
}
