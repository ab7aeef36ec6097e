package io.drpml.wire;

import io.drpml.transport.Memory;
import java.nio.ByteOrder;

/** A movable view of one header, in either byte order. */
abstract class Flyweight {
  static final boolean NATIVE_IS_NETWORK_ORDER = ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN;

  private static final Memory NOWHERE = Memory.allocate(1);

  Memory memory = NOWHERE;
  int offset;
  private boolean swap;

  final void moveTo(Memory newMemory, int newOffset, boolean networkOrder) {
    // Storing a reference costs a garbage-collector barrier, and it is mostly the same one.
    if (memory != newMemory) {
      memory = newMemory;
    }
    offset = newOffset;
    swap = networkOrder != NATIVE_IS_NETWORK_ORDER;
  }

  final int u8(int at) {
    return Byte.toUnsignedInt(memory.getByte(offset + at));
  }

  final int u16(int at) {
    short value = memory.getShort(offset + at);
    return Short.toUnsignedInt(swap ? Short.reverseBytes(value) : value);
  }

  final int i32(int at) {
    int value = memory.getInt(offset + at);
    return swap ? Integer.reverseBytes(value) : value;
  }

  final long i64(int at) {
    long value = memory.getLong(offset + at);
    return swap ? Long.reverseBytes(value) : value;
  }

  final void put8(int at, int value) {
    memory.putByte(offset + at, (byte) value);
  }

  final void put16(int at, int value) {
    memory.putShort(offset + at, swap ? Short.reverseBytes((short) value) : (short) value);
  }

  final void put32(int at, int value) {
    memory.putInt(offset + at, swap ? Integer.reverseBytes(value) : value);
  }

  final void put64(int at, long value) {
    memory.putLong(offset + at, swap ? Long.reverseBytes(value) : value);
  }
}
