package io.drpml.transport;

import org.jspecify.annotations.Nullable;

/** A piece of off-heap memory on loan from a {@link BlockPool}. */
public final class Block {
  private final Memory memory;
  private final int offset;
  private final int capacity;
  @Nullable Block nextFree;
  boolean lent;

  Block(Memory memory, int offset, int capacity) {
    this.memory = memory;
    this.offset = offset;
    this.capacity = capacity;
  }

  public Memory memory() {
    return memory;
  }

  public int offset() {
    return offset;
  }

  public int capacity() {
    return capacity;
  }
}
