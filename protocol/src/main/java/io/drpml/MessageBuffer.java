package io.drpml;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.checkFromIndexSize;

import io.drpml.transport.RawMemory;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The memory that a message is sent from or received into. It is a view: nothing is copied.
 *
 * <p>A message is its bytes as they lie in memory, so both ends must agree on the element type and
 * have the same byte order.
 */
public final class MessageBuffer {
  private static final MessageBuffer EMPTY = of(new byte[0]);

  /** Keeps native memory from being freed. */
  private final Object owner;

  private final @Nullable Object base;
  private final long offset;
  private final long bytes;
  private final boolean readOnly;

  private MessageBuffer(
      Object owner, @Nullable Object base, long offset, long bytes, boolean readOnly) {
    this.owner = owner;
    this.base = base;
    this.offset = offset;
    this.bytes = bytes;
    this.readOnly = readOnly;
  }

  /** For a message with no data. */
  public static MessageBuffer empty() {
    return EMPTY;
  }

  public static MessageBuffer of(byte[] array) {
    return ofArray(array, array.length, Byte.BYTES);
  }

  public static MessageBuffer of(int[] array) {
    return ofArray(array, array.length, Integer.BYTES);
  }

  public static MessageBuffer of(long[] array) {
    return ofArray(array, array.length, Long.BYTES);
  }

  public static MessageBuffer of(double[] array) {
    return ofArray(array, array.length, Double.BYTES);
  }

  /** The bytes from the buffer's position to its limit, neither of which is ever moved. */
  public static MessageBuffer of(ByteBuffer buffer) {
    long offset = RawMemory.offsetOf(buffer) + buffer.position();
    return new MessageBuffer(
        buffer, RawMemory.baseOf(buffer), offset, buffer.remaining(), buffer.isReadOnly());
  }

  private static MessageBuffer ofArray(Object array, long elements, int elementBytes) {
    return new MessageBuffer(
        array, array, RawMemory.offsetOfArray(array), elements * elementBytes, false);
  }

  /** A part of this buffer, measured in bytes. */
  public MessageBuffer slice(long fromByte, long byteCount) {
    checkFromIndexSize(fromByte, byteCount, bytes);
    return new MessageBuffer(owner, base, offset + fromByte, byteCount, readOnly);
  }

  public long bytes() {
    return bytes;
  }

  public boolean isReadOnly() {
    return readOnly;
  }

  /** Copies message bytes, from any offset, to an index of the target. */
  public void pack(long fromByte, ByteBuffer target, int index, int length) {
    checkFromIndexSize(fromByte, length, bytes);
    checkFromIndexSize(index, length, target.limit());
    checkArgument(!target.isReadOnly(), "target is read-only");
    try {
      RawMemory.copy(
          base,
          offset + fromByte,
          RawMemory.baseOf(target),
          RawMemory.offsetOf(target) + index,
          length);
    } finally {
      Reference.reachabilityFence(owner);
      Reference.reachabilityFence(target);
    }
  }

  /** Copies bytes from an index of the source to any offset of the message. */
  public void unpack(long toByte, ByteBuffer source, int index, int length) {
    checkFromIndexSize(toByte, length, bytes);
    checkFromIndexSize(index, length, source.limit());
    checkState(!readOnly, "the buffer is read-only");
    try {
      RawMemory.copy(
          RawMemory.baseOf(source),
          RawMemory.offsetOf(source) + index,
          base,
          offset + toByte,
          length);
    } finally {
      Reference.reachabilityFence(owner);
      Reference.reachabilityFence(source);
    }
  }

  /** A new direct buffer over the same bytes, or null if they can only be packed. */
  public @Nullable ByteBuffer directView() {
    if (owner instanceof ByteBuffer buffer && buffer.isDirect()) {
      int start = (int) (offset - RawMemory.offsetOf(buffer));
      return buffer.duplicate().clear().slice(start, (int) bytes);
    }
    return null;
  }
}
