package io.drpml.transport.tcp;

import io.drpml.transport.Block;
import io.drpml.transport.BlockPool;
import io.drpml.transport.Memory;
import io.drpml.transport.socket.Prefix;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.GatheringByteChannel;
import org.jspecify.annotations.Nullable;

/**
 * Turns frames into a byte stream. What the socket does not take waits here, in order.
 *
 * <p>Small frames are copied, to share a write. A large payload is written from where it lies, and
 * only the part that the socket leaves is copied. A buffer is held only while bytes wait.
 */
final class FrameOutput {
  /** Below this, a copy is cheaper than a write of its own. */
  static final int IN_PLACE_BYTES = 16 << 10;

  /** Room that large frames leave, so that an ACK can always join the queue. */
  private static final int SMALL_FRAME_RESERVE_BYTES = 8 << 10;

  private final BlockPool pool;
  private final int capacity;
  private final ByteBuffer[] gather = new ByteBuffer[2];
  private @Nullable Block block;
  private int start;
  private int end;

  FrameOutput(BlockPool pool, int capacity) {
    this.pool = pool;
    this.capacity = capacity;
  }

  boolean isEmpty() {
    return start == end;
  }

  /** The channel is null while the connection is being made. */
  boolean tryAdd(@Nullable GatheringByteChannel channel, ByteBuffer header, ByteBuffer payload)
      throws IOException {
    int frameBytes = header.remaining() + payload.remaining();
    boolean large = payload.remaining() >= IN_PLACE_BYTES;
    int needed = Prefix.BYTES + frameBytes + (large ? SMALL_FRAME_RESERVE_BYTES : 0);
    if (end + needed > capacity && channel != null) {
      writeTo(channel);
    }
    if (end + needed > capacity) {
      return false;
    }
    if (block == null) {
      block = pool.take(capacity);
    }
    Memory memory = block.memory();
    int base = block.offset();
    Prefix.write(memory, base + end, frameBytes);
    end = memory.put(base + end + Prefix.BYTES, header) - base;
    if (large && channel != null && payload.isDirect()) {
      gather[0] = memory.view(base + start, end - start);
      gather[1] = payload;
      channel.write(gather);
      start = end - gather[0].remaining();
      gather[1] = gather[0];
    }
    end = memory.put(base + end, payload) - base;
    if (isEmpty()) {
      clear();
    }
    return true;
  }

  void writeTo(GatheringByteChannel channel) throws IOException {
    if (block != null) {
      start += channel.write(block.memory().view(block.offset() + start, end - start));
      if (isEmpty()) {
        clear();
      }
    }
  }

  void clear() {
    if (block != null) {
      pool.release(block);
      block = null;
    }
    start = 0;
    end = 0;
  }
}
