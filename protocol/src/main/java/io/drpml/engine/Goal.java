package io.drpml.engine;

/** Something that a caller waits for. It is tested under the engine's lock. */
@FunctionalInterface
public interface Goal {
  boolean isMet();
}
