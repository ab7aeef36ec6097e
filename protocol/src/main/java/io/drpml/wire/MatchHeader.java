package io.drpml.wire;

import io.drpml.transport.Memory;

/**
 * An eager message. A synchronous one has a handle.
 *
 * <pre>
 * 16 u32 length    20 the data
 * </pre>
 */
public final class MatchHeader extends EnvelopeHeader {
  public static final int BYTES = 20;

  @Override
  public long messageBytes() {
    return i32(LENGTH);
  }

  public void setMessageBytes(int bytes) {
    put32(LENGTH, bytes);
  }

  public Memory memory() {
    return memory;
  }

  public int dataOffset() {
    return offset + BYTES;
  }

  @Override
  public int recordBytes() {
    return BYTES + i32(LENGTH);
  }

  @Override
  int headerBytes() {
    return BYTES;
  }

  @Override
  boolean isInRange() {
    return (tag() | handle() | i32(LENGTH)) >= 0 && i32(LENGTH) <= FragHeader.MAX_VFRAG_BYTES;
  }
}
