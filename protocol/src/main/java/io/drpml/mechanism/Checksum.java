package io.drpml.mechanism;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * Tells damaged bytes from sound ones. A frame has 32 bits for its header's, and 32 for its
 * payload's.
 */
@FunctionalInterface
public interface Checksum {
  /** Covers the remaining bytes. It may move the position, and must change nothing else. */
  int of(ByteBuffer bytes);

  default int ofHeader(ByteBuffer bytes) {
    return of(bytes);
  }

  /** The default. */
  static Checksum crc32c() {
    CRC32C crc = new CRC32C();
    return bytes -> {
      crc.reset();
      crc.update(bytes);
      return (int) crc.getValue();
    };
  }
}
