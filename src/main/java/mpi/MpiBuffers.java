package mpi;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/**
 * The buffer methods that programs reach through {@link MPI}. New buffers are direct, and have the
 * machine's byte order. A slice shares its memory from an offset in elements to the capacity, and
 * the buffer that it is taken from keeps its position and limit.
 */
public abstract class MpiBuffers extends MpiConstants {
  MpiBuffers() {}

  public static ByteBuffer newByteBuffer(int capacity) {
    return allocate(capacity, Byte.BYTES);
  }

  public static CharBuffer newCharBuffer(int capacity) {
    return allocate(capacity, Character.BYTES).asCharBuffer();
  }

  public static ShortBuffer newShortBuffer(int capacity) {
    return allocate(capacity, Short.BYTES).asShortBuffer();
  }

  public static IntBuffer newIntBuffer(int capacity) {
    return allocate(capacity, Integer.BYTES).asIntBuffer();
  }

  public static LongBuffer newLongBuffer(int capacity) {
    return allocate(capacity, Long.BYTES).asLongBuffer();
  }

  public static FloatBuffer newFloatBuffer(int capacity) {
    return allocate(capacity, Float.BYTES).asFloatBuffer();
  }

  public static DoubleBuffer newDoubleBuffer(int capacity) {
    return allocate(capacity, Double.BYTES).asDoubleBuffer();
  }

  public static ByteBuffer slice(ByteBuffer buf, int offset) {
    return given(buf)
        .duplicate()
        .clear()
        .slice(offset, lengthFrom(offset, buf))
        .order(ByteOrder.nativeOrder());
  }

  public static ByteBuffer slice(byte[] buf, int offset) {
    return slice(ByteBuffer.wrap(given(buf)), offset);
  }

  public static CharBuffer slice(CharBuffer buf, int offset) {
    return given(buf).duplicate().clear().slice(offset, lengthFrom(offset, buf));
  }

  public static CharBuffer slice(char[] buf, int offset) {
    return slice(CharBuffer.wrap(given(buf)), offset);
  }

  public static ShortBuffer slice(ShortBuffer buf, int offset) {
    return given(buf).duplicate().clear().slice(offset, lengthFrom(offset, buf));
  }

  public static ShortBuffer slice(short[] buf, int offset) {
    return slice(ShortBuffer.wrap(given(buf)), offset);
  }

  public static IntBuffer slice(IntBuffer buf, int offset) {
    return given(buf).duplicate().clear().slice(offset, lengthFrom(offset, buf));
  }

  public static IntBuffer slice(int[] buf, int offset) {
    return slice(IntBuffer.wrap(given(buf)), offset);
  }

  public static LongBuffer slice(LongBuffer buf, int offset) {
    return given(buf).duplicate().clear().slice(offset, lengthFrom(offset, buf));
  }

  public static LongBuffer slice(long[] buf, int offset) {
    return slice(LongBuffer.wrap(given(buf)), offset);
  }

  public static FloatBuffer slice(FloatBuffer buf, int offset) {
    return given(buf).duplicate().clear().slice(offset, lengthFrom(offset, buf));
  }

  public static FloatBuffer slice(float[] buf, int offset) {
    return slice(FloatBuffer.wrap(given(buf)), offset);
  }

  public static DoubleBuffer slice(DoubleBuffer buf, int offset) {
    return given(buf).duplicate().clear().slice(offset, lengthFrom(offset, buf));
  }

  public static DoubleBuffer slice(double[] buf, int offset) {
    return slice(DoubleBuffer.wrap(given(buf)), offset);
  }

  private static ByteBuffer allocate(int capacity, int elementBytes) {
    int most = Integer.MAX_VALUE / elementBytes;
    if (capacity < 0 || capacity > most) {
      throw Errors.of(
          ERR_ARG, "capacity %s is out of range: it must be from 0 to %s", capacity, most);
    }
    return ByteBuffer.allocateDirect(capacity * elementBytes).order(ByteOrder.nativeOrder());
  }

  private static int lengthFrom(int offset, Buffer buf) {
    if (offset < 0 || offset > buf.capacity()) {
      throw Errors.of(
          ERR_ARG, "offset %s is out of range: it must be from 0 to %s", offset, buf.capacity());
    }
    return buf.capacity() - offset;
  }

  private static <T> T given(T buf) {
    return Errors.nonNull(buf, ERR_BUFFER, "buf");
  }
}
