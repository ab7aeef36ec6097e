package io.drpml.reliability;

import io.drpml.MessageBuffer;
import io.drpml.transport.Memory;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A granted range of a user's buffer, sent from where it lies. */
final class Transfer {
  final Receipt receipt;
  final long end;

  /** The start of what has not yet been cut into vfrags. */
  long next;

  private final MessageBuffer data;
  private final @Nullable ByteBuffer cursor;
  private final int cursorStart;

  Transfer(MessageBuffer data, long offset, long bytes, Receipt receipt, Port port) {
    this.data = data;
    this.receipt = receipt;
    cursor = port.registrations.cursorFor(data);
    cursorStart = cursor == null ? 0 : data.indexInOwner();
    next = offset;
    end = offset + bytes;
  }

  /** Valid until the next call on any transfer of the port. */
  ByteBuffer read(long offset, int length, Port port) {
    if (cursor != null) {
      int start = cursorStart + (int) offset;
      return cursor.limit(start + length).position(start);
    }
    Memory space = port.packingSpace();
    data.pack(offset, space.buffer(), 0, length);
    return space.view(0, length);
  }
}
