package io.drpml;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.checkFromIndexSize;
import static java.util.Objects.requireNonNull;

import io.drpml.transport.RawMemory;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.List;
import java.util.stream.IntStream;
import net.openhft.chronicle.bytes.BytesStore;
import org.jspecify.annotations.Nullable;

/**
 * The memory that a message is sent from or received into. It is an immutable view: nothing is
 * copied, and it can be used again and again.
 *
 * <p>A message is a run of bytes, with elements in the machine's byte order. Sender and receiver
 * must agree on what they mean, but not on the kind of buffer or on its {@link Layout}. Of an NIO
 * buffer, the elements from its position to its limit are taken; neither is ever moved.
 */
public final class MessageBuffer {
  private static final MessageBuffer EMPTY = of(new byte[0]);

  private static final int COPY_STEP_BYTES = 32 << 10;

  private final Storage storage;

  /** Where in the storage the layout, or the contiguous message, starts. */
  private final long origin;

  private final @Nullable Layout layout;
  private final long bytes;

  private MessageBuffer(Storage storage, long origin, @Nullable Layout layout, long bytes) {
    this.storage = storage;
    this.origin = origin;
    this.layout = layout;
    this.bytes = bytes;
  }

  private static MessageBuffer whole(Storage storage) {
    return new MessageBuffer(storage, 0, null, storage.bytes());
  }

  /** For a message with no data. */
  public static MessageBuffer empty() {
    return EMPTY;
  }

  /** One byte for each. Receive into it only what was sent from booleans. */
  public static MessageBuffer of(boolean[] array) {
    return whole(Storage.ofArray(array, array.length, 1));
  }

  public static MessageBuffer of(byte[] array) {
    return whole(Storage.ofArray(array, array.length, Byte.BYTES));
  }

  public static MessageBuffer of(char[] array) {
    return whole(Storage.ofArray(array, array.length, Character.BYTES));
  }

  public static MessageBuffer of(short[] array) {
    return whole(Storage.ofArray(array, array.length, Short.BYTES));
  }

  public static MessageBuffer of(int[] array) {
    return whole(Storage.ofArray(array, array.length, Integer.BYTES));
  }

  public static MessageBuffer of(long[] array) {
    return whole(Storage.ofArray(array, array.length, Long.BYTES));
  }

  public static MessageBuffer of(float[] array) {
    return whole(Storage.ofArray(array, array.length, Float.BYTES));
  }

  public static MessageBuffer of(double[] array) {
    return whole(Storage.ofArray(array, array.length, Double.BYTES));
  }

  public static MessageBuffer of(ByteBuffer buffer) {
    return whole(Storage.ofBuffer(buffer, Byte.BYTES, ByteOrder.nativeOrder()));
  }

  public static MessageBuffer of(CharBuffer buffer) {
    return whole(Storage.ofBuffer(buffer, Character.BYTES, buffer.order()));
  }

  public static MessageBuffer of(ShortBuffer buffer) {
    return whole(Storage.ofBuffer(buffer, Short.BYTES, buffer.order()));
  }

  public static MessageBuffer of(IntBuffer buffer) {
    return whole(Storage.ofBuffer(buffer, Integer.BYTES, buffer.order()));
  }

  public static MessageBuffer of(LongBuffer buffer) {
    return whole(Storage.ofBuffer(buffer, Long.BYTES, buffer.order()));
  }

  public static MessageBuffer of(FloatBuffer buffer) {
    return whole(Storage.ofBuffer(buffer, Float.BYTES, buffer.order()));
  }

  public static MessageBuffer of(DoubleBuffer buffer) {
    return whole(Storage.ofBuffer(buffer, Double.BYTES, buffer.order()));
  }

  /** The readable part of Chronicle bytes. They must not be released or grown while in use. */
  public static MessageBuffer of(BytesStore<?, ?> bytes) {
    return of(bytes, bytes.readPosition(), bytes.readRemaining());
  }

  /** Any allocated part of Chronicle bytes, whose positions are neither used nor moved. */
  public static MessageBuffer of(BytesStore<?, ?> bytes, long fromByte, long byteCount) {
    return whole(Storage.ofStore(bytes, fromByte, byteCount));
  }

  /** All of a primitive array or an NIO buffer, whatever its position and limit. */
  public static MessageBuffer ofAll(Object arrayOrBuffer) {
    return whole(Storage.ofAll(arrayOrBuffer));
  }

  /** This contiguous buffer in parts of equal length, such as one for each rank. */
  public List<MessageBuffer> split(int parts) {
    checkArgument(
        parts > 0 && bytes % parts == 0, "%s bytes do not make %s equal parts", bytes, parts);
    long each = bytes / parts;
    return IntStream.range(0, parts).mapToObj(i -> slice(i * each, each)).toList();
  }

  /** A part of this contiguous buffer, measured in bytes. */
  public MessageBuffer slice(long fromByte, long byteCount) {
    checkState(layout == null, "slice a buffer before giving it a layout");
    checkArgument(byteCount >= 0, "the count %s is negative", byteCount);
    checkArgument(
        fromByte >= 0 && fromByte <= bytes - byteCount,
        "%s bytes at %s overrun the buffer of %s",
        byteCount,
        fromByte,
        bytes);
    return new MessageBuffer(storage, origin + fromByte, null, byteCount);
  }

  /** The bytes of this contiguous buffer that the layout picks, in its order. */
  public MessageBuffer withLayout(Layout picked) {
    return place(picked, 0, 0);
  }

  /**
   * Like {@link #withLayout}, with the layout's origin at this byte. As in C, it may reach back
   * before the buffer's start, into the array or direct buffer that this one was cut from.
   */
  public MessageBuffer withLayoutAt(long originByte, Layout picked) {
    boolean reachesBack = Layout.sum(originByte, picked.firstByte()) < 0;
    return place(picked, originByte, reachesBack ? -origin - storage.bytesBefore() : 0);
  }

  private MessageBuffer place(Layout picked, long at, long lowest) {
    checkState(layout == null, "the buffer has a layout already; nest layouts instead");
    long first = at + picked.firstByte();
    long end = at + picked.endByte();
    checkArgument(
        first >= lowest && end <= bytes,
        "the layout spans bytes %s to %s, which overruns the buffer of %s",
        first,
        end,
        bytes);
    return picked.isDense() && first >= 0
        ? slice(first, picked.size())
        : new MessageBuffer(storage, origin + at, picked, picked.size());
  }

  /** Copies this message into a buffer of the same length: this one, or one that lies apart. */
  @SuppressWarnings("ReferenceEquality") // Only a short cut.
  public void copyTo(MessageBuffer target) {
    checkArgument(
        target.bytes == bytes, "%s bytes cannot fill a target of %s", bytes, target.bytes);
    if (target == this) {
      return;
    }
    checkState(!target.isReadOnly(), "the target is read-only");
    target.checkUsable();
    Storage place = target.storage;
    ByteBuffer step =
        target.layout == null && place.swapBytes() == 1
            ? null
            : ByteBuffer.allocate((int) Math.min(bytes, COPY_STEP_BYTES));
    for (long done = 0; done < bytes; done += COPY_STEP_BYTES) {
      int length = (int) Math.min(bytes - done, COPY_STEP_BYTES);
      if (step == null) {
        copy(true, done, place, place.base(), place.offset() + target.origin + done, length);
      } else {
        pack(done, step, 0, length);
        target.unpack(done, step, 0, length);
      }
    }
  }

  /** The length of the message. */
  public long bytes() {
    return bytes;
  }

  public boolean isReadOnly() {
    return storage.readOnly();
  }

  /** Copies message bytes, from any offset, to an index of the target. */
  public void pack(long fromByte, ByteBuffer target, int index, int length) {
    checkArgument(!target.isReadOnly(), "the target is read-only");
    copy(true, fromByte, target, index, length);
  }

  /** Copies bytes from an index of the source to any offset of the message. */
  public void unpack(long toByte, ByteBuffer source, int index, int length) {
    checkState(!storage.readOnly(), "the buffer is read-only");
    copy(false, toByte, source, index, length);
  }

  /** Throws if the memory has been released. */
  public void checkUsable() {
    storage.checkNotReleased();
  }

  /** The direct buffer in which the message lies whole, or null if it can only be packed. */
  public @Nullable ByteBuffer directOwner() {
    return layout == null && storage.owner() instanceof ByteBuffer buffer && buffer.isDirect()
        ? buffer
        : null;
  }

  /** Where the message starts in its {@link #directOwner}. */
  public int indexInOwner() {
    return (int) (storage.offset() + origin - RawMemory.offsetOf(requireNonNull(directOwner())));
  }

  private void copy(boolean outward, long messageByte, ByteBuffer packed, int index, int length) {
    checkFromIndexSize(messageByte, length, bytes);
    checkFromIndexSize(index, length, packed.limit());
    copy(
        outward,
        messageByte,
        packed,
        RawMemory.baseOf(packed),
        RawMemory.offsetOf(packed) + index,
        length);
  }

  private void copy(
      boolean outward,
      long messageByte,
      Object packedOwner,
      @Nullable Object packedBase,
      long packedOffset,
      int length) {
    storage.checkNotReleased();
    try {
      if (layout == null) {
        storage.copy(outward, origin + messageByte, packedBase, packedOffset, length);
      } else if (length > 0) {
        layout.copy(outward, storage, origin, messageByte, packedBase, packedOffset, length);
      }
    } finally {
      Reference.reachabilityFence(storage);
      Reference.reachabilityFence(packedOwner);
    }
  }
}
