package io.drpml.transport.tcp;

import java.nio.ByteBuffer;

/**
 * Who is at each end of a connection.
 *
 * @param attempt rises with each dial between the two ranks, which tells a redial from a straggler
 */
record Hello(int source, int destination, long attempt) {
  static final int BYTES = 16;

  static Hello decode(ByteBuffer bytes) {
    return new Hello(bytes.getInt(0), bytes.getInt(4), bytes.getLong(8));
  }

  byte[] encode() {
    return ByteBuffer.allocate(BYTES).putInt(source).putInt(destination).putLong(attempt).array();
  }

  Hello reply() {
    return new Hello(/* source= */ destination, /* destination= */ source, attempt);
  }
}
