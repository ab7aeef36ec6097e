package io.drpml;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.checkFromIndexSize;
import static java.util.Objects.requireNonNull;

import io.drpml.transport.RawMemory;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import net.openhft.chronicle.bytes.BytesStore;
import net.openhft.chronicle.core.UnsafeMemory;
import org.jspecify.annotations.Nullable;

/**
 * Where a user's bytes lie, resolved once.
 *
 * @param owner keeps native memory from being freed
 * @param releasable the owner, if its user can free it all the same
 * @param base the array, or null for native memory
 * @param swapBytes the element size if elements are stored in the other byte order, and else 1
 */
record Storage(
    Object owner,
    @Nullable BytesStore<?, ?> releasable,
    @Nullable Object base,
    long offset,
    long bytes,
    int swapBytes,
    boolean readOnly) {
  /** Asking the JVM is a native call, too slow to make for each message. */
  private static final ClassValue<Long> ARRAY_OFFSETS =
      new ClassValue<>() {
        @Override
        protected Long computeValue(Class<?> type) {
          return RawMemory.offsetOfArray(Array.newInstance(type.getComponentType(), 0));
        }
      };

  static Storage ofArray(Object array, long elements, int elementBytes) {
    long offset = ARRAY_OFFSETS.get(array.getClass());
    return new Storage(array, null, array, offset, elements * elementBytes, 1, false);
  }

  static Storage ofAll(Object memory) {
    if (memory instanceof ByteBuffer buffer) {
      return ofCapacity(buffer, Byte.BYTES, ByteOrder.nativeOrder());
    } else if (memory instanceof byte[] array) {
      return ofArray(array, array.length, Byte.BYTES);
    } else if (memory instanceof double[] array) {
      return ofArray(array, array.length, Double.BYTES);
    } else if (memory instanceof int[] array) {
      return ofArray(array, array.length, Integer.BYTES);
    } else if (memory instanceof long[] array) {
      return ofArray(array, array.length, Long.BYTES);
    } else if (memory instanceof float[] array) {
      return ofArray(array, array.length, Float.BYTES);
    } else if (memory instanceof char[] array) {
      return ofArray(array, array.length, Character.BYTES);
    } else if (memory instanceof short[] array) {
      return ofArray(array, array.length, Short.BYTES);
    } else if (memory instanceof boolean[] array) {
      return ofArray(array, array.length, 1);
    }
    return ofTypedBuffer(memory);
  }

  private static Storage ofTypedBuffer(Object memory) {
    if (memory instanceof DoubleBuffer buffer) {
      return ofCapacity(buffer, Double.BYTES, buffer.order());
    } else if (memory instanceof IntBuffer buffer) {
      return ofCapacity(buffer, Integer.BYTES, buffer.order());
    } else if (memory instanceof LongBuffer buffer) {
      return ofCapacity(buffer, Long.BYTES, buffer.order());
    } else if (memory instanceof FloatBuffer buffer) {
      return ofCapacity(buffer, Float.BYTES, buffer.order());
    } else if (memory instanceof CharBuffer buffer) {
      return ofCapacity(buffer, Character.BYTES, buffer.order());
    } else if (memory instanceof ShortBuffer buffer) {
      return ofCapacity(buffer, Short.BYTES, buffer.order());
    }
    throw new IllegalArgumentException(
        memory.getClass().getTypeName() + " is neither a primitive array nor an NIO buffer");
  }

  private static Storage ofCapacity(Buffer buffer, int elementBytes, ByteOrder order) {
    return ofRange(buffer, 0, buffer.capacity(), elementBytes, order);
  }

  static Storage ofBuffer(Buffer buffer, int elementBytes, ByteOrder order) {
    return ofRange(buffer, buffer.position(), buffer.remaining(), elementBytes, order);
  }

  private static Storage ofRange(
      Buffer buffer, long from, long elements, int elementBytes, ByteOrder order) {
    return new Storage(
        buffer,
        null,
        buffer instanceof ByteBuffer bytes ? RawMemory.baseOf(bytes) : RawMemory.baseOf(buffer),
        RawMemory.offsetOf(buffer) + from * elementBytes,
        elements * elementBytes,
        order == ByteOrder.nativeOrder() ? 1 : elementBytes,
        buffer.isReadOnly());
  }

  /** Elastic bytes change their store when they grow, so this holds the one that they have now. */
  static Storage ofStore(BytesStore<?, ?> bytes, long from, long length) {
    checkArgument(bytes.refCount() > 0, "the Bytes have been released");
    BytesStore<?, ?> store = requireNonNull(bytes.bytesStore());
    checkArgument(
        length >= 0
            && from >= store.start()
            && length <= store.realCapacity() - from
            && length <= store.safeLimit() - from,
        "%s bytes at %s are not within the Bytes' allocated memory",
        length,
        from);
    Object underlying = store.underlyingObject();
    boolean readOnly =
        !bytes.readWrite() || (underlying instanceof ByteBuffer buffer && buffer.isReadOnly());
    if (length == 0) {
      return ofArray(new byte[0], 0, 1);
    }
    if (store.isDirectMemory()) {
      return new Storage(store, store, null, store.addressForRead(from), length, 1, readOnly);
    }
    ByteBuffer heap =
        underlying instanceof byte[] array
            ? ByteBuffer.wrap(array)
            : (ByteBuffer) requireNonNull(underlying);
    checkFromIndexSize(from, length, heap.capacity());
    return new Storage(
        store, store, RawMemory.baseOf(heap), RawMemory.offsetOf(heap) + from, length, 1, readOnly);
  }

  /** How much of the array or direct buffer that this was cut from lies before it. */
  long bytesBefore() {
    if (base != null) {
      return offset - ARRAY_OFFSETS.get(base.getClass());
    }
    if (!(owner instanceof Buffer)) {
      return 0;
    }
    // A direct slice or view keeps the buffer that owns its memory in "att".
    Class<?> writable = readOnly ? owner.getClass().getSuperclass() : owner.getClass();
    Object parent = UnsafeMemory.unsafeGetObject(owner, RawMemory.fieldOffset(writable, "att"));
    return offset - RawMemory.offsetOf((Buffer) (parent instanceof Buffer ? parent : owner));
  }

  /** Released native memory is gone whatever refers to it, and touching it would crash the JVM. */
  void checkNotReleased() {
    checkState(
        releasable == null || releasable.refCount() > 0,
        "a message's Bytes were released or moved while it was in use");
  }

  /** Copies between here and packed bytes elsewhere, which have the machine's byte order. */
  void copy(boolean outward, long at, @Nullable Object packedBase, long packedOffset, int length) {
    if (swapBytes > 1) {
      RawMemory.copySwapped(outward, base, offset, at, packedBase, packedOffset, length, swapBytes);
    } else if (outward) {
      RawMemory.copy(base, offset + at, packedBase, packedOffset, length);
    } else {
      RawMemory.copy(packedBase, packedOffset, base, offset + at, length);
    }
  }
}
