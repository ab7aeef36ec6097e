package io.drpml.transport;

import java.util.ArrayDeque;
import java.util.function.Supplier;

/** Keeps finished objects for reuse, so that steady traffic allocates nothing. */
public final class Recycler<T> {
  /** Enough for every window of a busy rank; what a flood leaves beyond it is garbage. */
  private static final int MAX_SPARE = 4096;

  private final ArrayDeque<T> spare = new ArrayDeque<>();
  private final Supplier<T> factory;

  public Recycler(Supplier<T> factory) {
    this.factory = factory;
  }

  public T take() {
    T reused = spare.pollLast();
    return reused == null ? factory.get() : reused;
  }

  public void give(T finished) {
    if (spare.size() < MAX_SPARE) {
      spare.addLast(finished);
    }
  }
}
