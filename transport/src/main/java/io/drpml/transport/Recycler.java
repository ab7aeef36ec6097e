package io.drpml.transport;

import java.util.ArrayDeque;
import java.util.function.Supplier;

/** Keeps finished objects for reuse, so that steady traffic allocates nothing. */
public final class Recycler<T> {
  /** Enough for every window of a busy rank; what a flood leaves beyond it is garbage. */
  private static final int MAX_SPARE = 4096;

  private final ArrayDeque<T> spare = new ArrayDeque<>();
  private final Supplier<T> factory;
  private final int increment;

  public Recycler(Supplier<T> factory) {
    this(factory, 0, 1);
  }

  /** Makes some objects now, and more in steps whenever none is spare. */
  public Recycler(Supplier<T> factory, int initial, int increment) {
    this.factory = factory;
    this.increment = increment;
    make(initial);
  }

  public T take() {
    if (spare.isEmpty()) {
      make(increment);
    }
    return spare.removeLast();
  }

  public void give(T finished) {
    if (spare.size() < MAX_SPARE) {
      spare.addLast(finished);
    }
  }

  public int spareCount() {
    return spare.size();
  }

  private void make(int count) {
    for (int i = 0; i < count; i++) {
      spare.addLast(factory.get());
    }
  }
}
