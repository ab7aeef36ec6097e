package io.drpml.transport;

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
    return UnsafeMemory.unsafeGetObject(buffer, BUFFER_ARRAY);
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
    UnsafeMemory.UNSAFE.copyMemory(fromBase, fromOffset, toBase, toOffset, bytes);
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
