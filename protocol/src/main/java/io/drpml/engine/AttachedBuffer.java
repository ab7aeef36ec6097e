package io.drpml.engine;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static io.drpml.transport.Transport.NEVER;

import io.drpml.BufferFullException;
import io.drpml.Communicator;
import io.drpml.MessageBuffer;
import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The room for copies of buffered sends. Memory is taken as it is needed, up to the size attached.
 */
final class AttachedBuffer {
  /** A copy is one array. */
  private static final long MAX_BYTES = Integer.MAX_VALUE - 8;

  private static final long NONE = -1;

  private final Engine engine;
  private final Set<SendOperation> copies = new LinkedHashSet<>();
  private long capacity = NONE;
  private long used;

  AttachedBuffer(Engine engine) {
    this.engine = engine;
  }

  void attach(long bytes) {
    checkArgument(
        bytes >= 0 && bytes <= MAX_BYTES,
        "a buffer of %s bytes is out of range: it must be from 0 to %s",
        bytes,
        MAX_BYTES);
    checkState(capacity == NONE, "A buffer of %s bytes is attached already.", capacity);
    capacity = bytes;
  }

  long detach() {
    checkState(capacity != NONE, "No buffer is attached.");
    long detached = capacity;
    capacity = NONE;
    List.copyOf(copies).forEach(copy -> copy.block(NEVER, false));
    return detached;
  }

  /** Starts the send, from a copy unless it is copied anyway, and completes it. */
  void send(SendOperation send) {
    long bytes = send.data.bytes();
    long needed = bytes + Communicator.BUFFERED_OVERHEAD_BYTES;
    if (capacity == NONE) {
      throw new BufferFullException(
          "A buffered send needs an attached buffer; call attachBuffer first.");
    }
    if (needed > capacity - used) {
      throw new BufferFullException(
          "The attached buffer of %s bytes has %s free, and %s needs %s. Attach a larger one, or flush first."
              .formatted(capacity, Math.max(0, capacity - used), send, needed));
    }
    Outgoing outgoing = send.peer.outgoing;
    if (outgoing.copiesAtOnce(bytes)) {
      outgoing.start(send);
      return;
    }
    ByteBuffer packed = ByteBuffer.allocate((int) bytes);
    send.data.pack(0, packed, 0, (int) bytes);
    SendOperation copy =
        new SendOperation(send.peer, MessageBuffer.of(packed), send.context, send.tag, false);
    used += needed;
    copies.add(copy);
    copy.listen(
        () -> {
          used -= needed;
          copies.remove(copy);
          if (copy.hasFailed()) {
            engine.losses.onCopiesLost(copy.failure());
          }
        });
    outgoing.start(copy);
    send.complete();
  }
}
