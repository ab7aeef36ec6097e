package io.drpml.transport;

import static net.openhft.chronicle.core.UnsafeMemory.UNSAFE;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import net.openhft.chronicle.core.UnsafeMemory;
import org.jspecify.annotations.Nullable;

/**
 * Unchecked access to arrays and direct buffers. A place is a base, which is an array or null for
 * native memory, and an offset. Callers check bounds and keep the owner reachable.
 */
public final class RawMemory {
  private static final long BUFFER_ADDRESS = fieldOffset(Buffer.class, "address");
  private static final long BUFFER_ARRAY = fieldOffset(ByteBuffer.class, "hb");

  private RawMemory() {}

  /** The array behind a buffer, read-only or not, or null if the buffer is direct. */
  public static @Nullable Object baseOf(ByteBuffer buffer) {
    return buffer.isDirect() ? null : UnsafeMemory.unsafeGetObject(buffer, BUFFER_ARRAY);
  }

  /** The array behind a buffer of any element type, or null if the buffer is direct. */
  public static @Nullable Object baseOf(Buffer buffer) {
    if (buffer.isDirect()) {
      return null;
    }
    if (buffer.hasArray()) {
      return buffer.array();
    }
    // A read-only buffer hides its array in "hb", and a view has the bytes it views in "bb".
    for (Class<?> type = buffer.getClass(); type != Buffer.class; type = type.getSuperclass()) {
      for (java.lang.reflect.Field field : type.getDeclaredFields()) {
        boolean holdsMemory = field.getName().equals("hb") || field.getName().equals("bb");
        Object value =
            holdsMemory
                ? UnsafeMemory.unsafeGetObject(buffer, UnsafeMemory.unsafeObjectFieldOffset(field))
                : null;
        if (value != null) {
          return value instanceof ByteBuffer viewed ? baseOf(viewed) : value;
        }
      }
    }
    throw new IllegalArgumentException(
        "a buffer that wraps a string has no memory to send; use toCharArray");
  }

  /** The offset of a buffer's element zero: a native address, or an offset in its array. */
  public static long offsetOf(Buffer buffer) {
    return UnsafeMemory.unsafeGetLong(buffer, BUFFER_ADDRESS);
  }

  /** The offset of an array's element zero. */
  public static long offsetOfArray(Object array) {
    return UnsafeMemory.MEMORY.arrayBaseOffset(array.getClass());
  }

  public static void copy(
      @Nullable Object fromBase,
      long fromOffset,
      @Nullable Object toBase,
      long toOffset,
      int bytes) {
    // Layouts copy element by element, for which the general routine is several times slower.
    switch (bytes) {
      case Long.BYTES -> UNSAFE.putLong(toBase, toOffset, UNSAFE.getLong(fromBase, fromOffset));
      case Integer.BYTES -> UNSAFE.putInt(toBase, toOffset, UNSAFE.getInt(fromBase, fromOffset));
      default -> UNSAFE.copyMemory(fromBase, fromOffset, toBase, toOffset, bytes);
    }
  }

  /**
   * Copies between elements stored in the other byte order, from byte {@code at} of them on, and a
   * plain run of the same elements in the machine's order. The range need not hold whole elements.
   */
  public static void copySwapped(
      boolean outward,
      @Nullable Object base,
      long offset,
      long at,
      @Nullable Object plainBase,
      long plainOffset,
      int length,
      int elementBytes) {
    Object fromBase = outward ? base : plainBase;
    Object toBase = outward ? plainBase : base;
    for (int done = 0; done < length; ) {
      long plain = plainOffset + done;
      boolean startsElement = ((at + done) & (elementBytes - 1)) == 0;
      int wordBytes = startsElement ? (length - done) & -Long.BYTES : 0;
      long stored = offset + (wordBytes > 0 ? at + done : (at + done) ^ (elementBytes - 1));
      long from = outward ? stored : plain;
      long to = outward ? plain : stored;
      for (int i = 0; i < wordBytes; i += Long.BYTES) {
        long word = UNSAFE.getLong(fromBase, from + i);
        UNSAFE.putLong(toBase, to + i, swapElements(word, elementBytes));
      }
      if (wordBytes == 0) {
        copy(fromBase, from, toBase, to, 1);
      }
      done += Math.max(1, wordBytes);
    }
  }

  private static long swapElements(long word, int elementBytes) {
    return switch (elementBytes) {
      case Long.BYTES -> Long.reverseBytes(word);
      case Integer.BYTES -> Long.rotateLeft(Long.reverseBytes(word), Integer.SIZE);
      default -> ((word & 0x00FF00FF00FF00FFL) << 8) | ((word >>> 8) & 0x00FF00FF00FF00FFL);
    };
  }

  /** Where a field of a JDK class lies; reading it this way needs no JVM flag. */
  public static long fieldOffset(Class<?> type, String name) {
    try {
      return UnsafeMemory.unsafeObjectFieldOffset(type.getDeclaredField(name));
    } catch (NoSuchFieldException e) {
      throw new UnsupportedOperationException("This JDK's " + type + " has no field " + name, e);
    }
  }
}
