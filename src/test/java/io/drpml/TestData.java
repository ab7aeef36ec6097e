package io.drpml;

import io.drpml.transport.Memory;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;

/** Bytes for tests to send. */
public final class TestData {
  private TestData() {}

  /** Differs from place to place and from length to length, so misplaced bytes show. */
  public static byte[] patterned(int length) {
    byte[] bytes = new byte[length];
    new SplittableRandom(length).nextBytes(bytes);
    return bytes;
  }

  public static MessageBuffer buffer(int length) {
    return MessageBuffer.of(patterned(length));
  }

  public static ByteBuffer direct(byte[] bytes) {
    return ByteBuffer.allocateDirect(bytes.length).put(bytes).flip();
  }

  public static byte[] bytesOf(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(buffer.position(), bytes);
    return bytes;
  }

  public static Memory memoryOf(byte[] bytes) {
    Memory memory = Memory.allocate(Math.max(1, bytes.length));
    memory.put(0, ByteBuffer.wrap(bytes));
    return memory;
  }
}
