package io.drpml.wire;

import io.drpml.transport.Memory;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** CRC32C, with no allocation. */
final class Checksum {
  private final CRC32C crc = new CRC32C();

  /** Covers the remaining bytes, and leaves the position where it was. */
  int of(ByteBuffer bytes) {
    int position = bytes.position();
    crc.reset();
    crc.update(bytes);
    bytes.position(position);
    return (int) crc.getValue();
  }

  int ofHeader(Memory memory, int offset, int headerBytes) {
    return of(memory.view(offset + Integer.BYTES, headerBytes - Integer.BYTES));
  }
}
