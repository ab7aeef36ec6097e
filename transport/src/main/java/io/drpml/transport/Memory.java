package io.drpml.transport;

import java.nio.ByteBuffer;
import net.openhft.chronicle.bytes.BytesStore;
import net.openhft.chronicle.bytes.PointerBytesStore;

/**
 * Off-heap bytes, seen both as a Chronicle store and as a buffer for sockets and checksums.
 *
 * <p>Chronicle's native stores do not check bounds, so all access goes through this class, which
 * does. Numbers are in the machine's byte order. The garbage collector frees the bytes.
 */
public final class Memory {
  private final ByteBuffer whole;
  private final ByteBuffer cursor;
  private final PointerBytesStore store;
  private final int capacity;

  private Memory(int capacity) {
    this.capacity = capacity;
    whole = ByteBuffer.allocateDirect(capacity);
    cursor = whole.duplicate();
    store = BytesStore.wrap(RawMemory.offsetOf(whole), capacity);
  }

  public static Memory allocate(int bytes) {
    return new Memory(bytes);
  }

  public int capacity() {
    return capacity;
  }

  public byte getByte(int offset) {
    return store.readByte(checked(offset, Byte.BYTES));
  }

  public short getShort(int offset) {
    return store.readShort(checked(offset, Short.BYTES));
  }

  public int getInt(int offset) {
    return store.readInt(checked(offset, Integer.BYTES));
  }

  public long getLong(int offset) {
    return store.readLong(checked(offset, Long.BYTES));
  }

  public void putByte(int offset, byte value) {
    store.writeByte(checked(offset, Byte.BYTES), value);
  }

  public void putShort(int offset, short value) {
    store.writeShort(checked(offset, Short.BYTES), value);
  }

  public void putInt(int offset, int value) {
    store.writeInt(checked(offset, Integer.BYTES), value);
  }

  public void putLong(int offset, long value) {
    store.writeLong(checked(offset, Long.BYTES), value);
  }

  /** Copies in the source's remaining bytes without moving it. Returns the offset after them. */
  public int put(int offset, ByteBuffer source) {
    int length = source.remaining();
    whole.put(offset, source, source.position(), length);
    return offset + length;
  }

  /** The ranges may overlap. */
  public void copyTo(int offset, Memory target, int targetOffset, int length) {
    target.whole.put(targetOffset, whole, offset, length);
  }

  public void zero(int offset, int length) {
    store.zeroOut(checked(offset, length), offset + (long) length);
  }

  /** All the bytes, for access by index only. */
  public ByteBuffer buffer() {
    return whole;
  }

  /** A buffer whose remaining bytes are this range. The next call moves the same buffer. */
  public ByteBuffer view(int offset, int length) {
    return cursor.limit(offset + length).position(offset);
  }

  private int checked(int offset, int length) {
    if ((offset | length) < 0 || offset > capacity - length) {
      throw new IndexOutOfBoundsException(length + " bytes at " + offset + " of " + capacity);
    }
    return offset;
  }
}
