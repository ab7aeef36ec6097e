package io.drpml.transport;

/** Real time in nanoseconds. Never negative, so instants compare with plain {@code <}. */
public final class MonotonicClock {
  private static final long ORIGIN = System.nanoTime();

  private MonotonicClock() {}

  public static long nowNanos() {
    return System.nanoTime() - ORIGIN;
  }
}
