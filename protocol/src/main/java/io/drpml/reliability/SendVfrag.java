package io.drpml.reliability;

import static java.util.Objects.requireNonNull;

import io.drpml.mechanism.ResendCause;
import io.drpml.transport.Block;
import io.drpml.transport.BlockPool;
import io.drpml.transport.Memory;
import io.drpml.wire.FragHeader;
import io.drpml.wire.FrameType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sender's record of up to 64 fragments that are acknowledged together: a bundle of records in
 * a pooled block, or a piece of a transfer.
 *
 * <p>{@code acked} is a subset of {@code sent}. Its bits are never cleared, so repeated and
 * reordered ACKs are harmless. The payload is retained until every bit is set.
 */
final class SendVfrag {
  final List<Receipt> receipts = new ArrayList<>(0);
  FrameType type = FrameType.FRAG;
  int bytes;
  long position;

  /** The eager messages in this vfrag, and the bytes of users' data of any kind. */
  int messages;

  int messageBytes;

  long id;
  long all;
  long sent;
  long acked;

  /** To be sent, for the first time or again. */
  long due;

  /** Why each fragment last became due again. Made at the first loss, and kept with the record. */
  private ResendCause @Nullable [] causes;

  private @Nullable Block block;
  private @Nullable Transfer transfer;
  private long transferOffset;

  void startBundle(FrameType bundleType, Block space) {
    type = bundleType;
    block = space;
    bytes = 0;
    position = 0;
    messages = 0;
    messageBytes = 0;
  }

  void startBulk(Transfer source, int length, long linkPosition) {
    type = FrameType.FRAG;
    transfer = source;
    transferOffset = source.next;
    bytes = length;
    position = linkPosition;
    messages = 0;
    messageBytes = length;
  }

  Memory memory() {
    return requireNonNull(block).memory();
  }

  /** Makes room for a record at the end of a bundle, and returns its offset in {@link #memory}. */
  int append(int recordBytes, BlockPool pool) {
    Block space = requireNonNull(block);
    if (bytes + recordBytes > space.capacity()) {
      Block larger = pool.take(Math.max(bytes + recordBytes, 4 * space.capacity()));
      space.memory().copyTo(space.offset(), larger.memory(), larger.offset(), bytes);
      pool.release(space);
      space = larger;
      block = larger;
    }
    bytes += recordBytes;
    return space.offset() + bytes - recordBytes;
  }

  /** From here on the contents are fixed. */
  void open(long newId, int fragmentBytes) {
    id = newId;
    all = FragHeader.fullMask(bytes, fragmentBytes);
    due = all;
    sent = 0;
    acked = 0;
  }

  void setCause(int index, ResendCause cause) {
    if (causes == null) {
      causes = new ResendCause[FragHeader.MAX_FRAGMENTS];
    }
    causes[index] = cause;
  }

  /** Why a due fragment is sent again, or null the first time. */
  @Nullable ResendCause cause(int index) {
    return (sent & 1L << index) == 0 ? null : requireNonNull(causes)[index];
  }

  boolean isAcked(int index) {
    return (acked & 1L << index) != 0;
  }

  int fragmentLength(int index, int fragmentBytes) {
    return Math.min(fragmentBytes, bytes - index * fragmentBytes);
  }

  ByteBuffer payload(int index, Port port) {
    int fragmentBytes = port.limits().fragmentBytes();
    int length = fragmentLength(index, fragmentBytes);
    int offset = index * fragmentBytes;
    return block != null
        ? block.memory().view(block.offset() + offset, length)
        : requireNonNull(transfer).read(transferOffset + offset, length, port);
  }

  void release(Port port) {
    if (block != null) {
      port.pool().release(block);
    }
    block = null;
    transfer = null;
    receipts.clear();
    port.sendVfrags.give(this);
  }
}
