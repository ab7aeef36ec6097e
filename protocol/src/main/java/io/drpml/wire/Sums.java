package io.drpml.wire;

import io.drpml.mechanism.Checksum;
import io.drpml.transport.Memory;
import java.nio.ByteBuffer;

/** Applies a checksum to the parts of a frame. */
final class Sums {
  private final Checksum checksum;

  Sums(Checksum checksum) {
    this.checksum = checksum;
  }

  /** Covers the remaining bytes, and leaves the position where it was. */
  int of(ByteBuffer payload) {
    int position = payload.position();
    int sum = checksum.of(payload);
    payload.position(position);
    return sum;
  }

  int ofHeader(Memory memory, int offset, int headerBytes) {
    return checksum.ofHeader(memory.view(offset + Integer.BYTES, headerBytes - Integer.BYTES));
  }
}
