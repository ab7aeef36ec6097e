package io.drpml.transport.tcp;

import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.zip.CRC32C;

/**
 * The first bytes in each direction of a connection, in network byte order.
 *
 * <pre>
 * 0  u64 job      8  u32 source      12  u32 destination      16  u64 attempt
 * 24 u32 CRC32C of the bytes before
 * </pre>
 *
 * @param attempt rises with each dial between the two ranks, which tells a redial from a straggler
 */
record Hello(long job, int source, int destination, long attempt) {
  static final int BYTES = 28;
  private static final int CHECKED_BYTES = BYTES - Integer.BYTES;

  static Optional<Hello> decode(ByteBuffer bytes) {
    return bytes.getInt(CHECKED_BYTES) == checksum(bytes)
        ? Optional.of(
            new Hello(bytes.getLong(0), bytes.getInt(8), bytes.getInt(12), bytes.getLong(16)))
        : Optional.empty();
  }

  ByteBuffer encode() {
    ByteBuffer bytes = ByteBuffer.allocate(BYTES);
    bytes.putLong(job).putInt(source).putInt(destination).putLong(attempt);
    return bytes.putInt(checksum(bytes)).flip();
  }

  Hello reply() {
    return new Hello(job, /* source= */ destination, /* destination= */ source, attempt);
  }

  private static int checksum(ByteBuffer bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes.slice(0, CHECKED_BYTES));
    return (int) crc.getValue();
  }
}
