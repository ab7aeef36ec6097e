package io.drpml;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.checkFromIndexSize;
import static java.util.Objects.requireNonNull;

import io.drpml.transport.RawMemory;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import net.openhft.chronicle.bytes.BytesStore;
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
  static Storage ofArray(Object array, long elements, int elementBytes) {
    return new Storage(
        array, null, array, RawMemory.offsetOfArray(array), elements * elementBytes, 1, false);
  }

  static Storage ofBuffer(Buffer buffer, int elementBytes, ByteOrder order) {
    return new Storage(
        buffer,
        null,
        buffer instanceof ByteBuffer bytes ? RawMemory.baseOf(bytes) : RawMemory.baseOf(buffer),
        RawMemory.offsetOf(buffer) + (long) buffer.position() * elementBytes,
        (long) buffer.remaining() * elementBytes,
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
