package io.drpml.mechanism;

import java.nio.ByteBuffer;

/** TCP's and UDP's (RFC 1071): the complement of the ones' complement sum of 16-bit words. */
final class InternetChecksum implements Checksum {
  /** Such a sum can be taken in wider words and in either byte order, and put right at the end. */
  @Override
  public int of(ByteBuffer bytes) {
    long sum = AdditiveChecksum.sumOfWords(bytes);
    while (sum > 0xFFFF) {
      sum = (sum & 0xFFFF) + (sum >>> Short.SIZE);
    }
    return Short.toUnsignedInt(Short.reverseBytes((short) ~sum));
  }
}
