package io.drpml.transport.tcp;

import com.google.common.primitives.Ints;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;

/** Bytes that come a few at a time, and then end. */
record Trickle(ByteBuffer bytes, int mostPerRead) implements ReadableByteChannel {
  static Trickle of(byte[] bytes, int mostPerRead) {
    return new Trickle(ByteBuffer.wrap(bytes), mostPerRead);
  }

  @Override
  public int read(ByteBuffer target) {
    if (!bytes.hasRemaining()) {
      return -1;
    }
    int length = Ints.min(mostPerRead, target.remaining(), bytes.remaining());
    target.put(bytes.slice(bytes.position(), length));
    bytes.position(bytes.position() + length);
    return length;
  }

  @Override
  public boolean isOpen() {
    return true;
  }

  @Override
  public void close() {}
}
