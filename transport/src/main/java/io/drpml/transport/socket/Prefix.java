package io.drpml.transport.socket;

import io.drpml.transport.Memory;
import java.nio.ByteOrder;

/**
 * The eight bytes before each frame on a socket: a length and a check of that length, both
 * little-endian. The check keeps a damaged length from hiding the frames that follow it.
 *
 * <pre>
 * 0  i32 length; when negative, that many bytes of padding, these eight included
 * 4  u32 (length * 0x9E3779B1) ^ 0x6472706D
 * </pre>
 */
public final class Prefix {
  public static final int BYTES = 8;

  /** What {@link #read} gives when the check fails. No frame is empty. */
  public static final int DAMAGED = 0;

  private static final boolean SWAP = ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN;

  private Prefix() {}

  public static void write(Memory memory, int offset, int length) {
    long word = encode(length);
    memory.putLong(offset, SWAP ? Long.reverseBytes(word) : word);
  }

  public static int read(Memory memory, int offset) {
    long stored = memory.getLong(offset);
    long word = SWAP ? Long.reverseBytes(stored) : stored;
    return word == encode((int) word) ? (int) word : DAMAGED;
  }

  private static long encode(int length) {
    int check = (length * 0x9E3779B1) ^ 0x6472706D;
    return (long) check << Integer.SIZE | Integer.toUnsignedLong(length);
  }
}
