package io.drpml.mechanism;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The 2006 design's: the sum of the payload's 32-bit words, and of the header's 16-bit words. */
final class AdditiveChecksum implements Checksum {
  private static final VarHandle INTS =
      MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  @Override
  public int of(ByteBuffer bytes) {
    return (int) sumOfWords(bytes);
  }

  @Override
  public int ofHeader(ByteBuffer bytes) {
    int sum = 0;
    for (int i = 0; i < bytes.remaining(); i++) {
      sum += Byte.toUnsignedInt(bytes.get(bytes.position() + i)) << (i % 2 * Byte.SIZE);
    }
    return sum & 0xFFFF;
  }

  /** Of unsigned little-endian 32-bit words, the last filled up with zeros. */
  static long sumOfWords(ByteBuffer bytes) {
    long sum = 0;
    int at = bytes.position();
    for (int last = bytes.limit() - Integer.BYTES; at <= last; at += Integer.BYTES) {
      sum += Integer.toUnsignedLong((int) INTS.get(bytes, at));
    }
    for (int shift = 0; at < bytes.limit(); shift += Byte.SIZE) {
      sum += Byte.toUnsignedLong(bytes.get(at++)) << shift;
    }
    return sum;
  }
}
