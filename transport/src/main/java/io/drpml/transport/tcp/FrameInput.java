package io.drpml.transport.tcp;

import io.drpml.transport.Block;
import io.drpml.transport.BlockPool;
import io.drpml.transport.FrameSink;
import io.drpml.transport.Memory;
import io.drpml.transport.MonotonicClock;
import io.drpml.transport.socket.Prefix;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.ReadableByteChannel;
import org.jspecify.annotations.Nullable;

/** Cuts a byte stream into frames. A buffer is held only while part of a frame waits. */
final class FrameInput {
  /** The prefix and the start of a header, which may tell whose frame it was. */
  private static final int DAMAGE_SHOWN_BYTES = 40;

  private final BlockPool pool;
  private final int maxFrameBytes;
  private @Nullable Block block;
  private int start;
  private int end;

  FrameInput(BlockPool pool, int maxFrameBytes) {
    this.pool = pool;
    this.maxFrameBytes = maxFrameBytes;
  }

  /**
   * Reads once, and lends out the frames that are now whole. Returns the number of bytes read.
   *
   * @throws IOException if the stream has ended or its framing is damaged
   */
  int readFrom(ReadableByteChannel channel, FrameSink sink) throws IOException {
    if (block == null) {
      block = pool.take(2 * (Prefix.BYTES + maxFrameBytes));
    }
    Memory memory = block.memory();
    int base = block.offset();
    int read = channel.read(memory.view(base + end, readLimit(block) - end));
    if (read < 0) {
      throw new EOFException("the peer closed the connection");
    }
    if (read > 0) {
      end += read;
      lendWholeFrames(memory, base, sink);
    }
    if (start == end) {
      clear();
    }
    return read;
  }

  boolean holdsPart() {
    return start < end;
  }

  void clear() {
    if (block != null) {
      pool.release(block);
      block = null;
    }
    start = 0;
    end = 0;
  }

  /**
   * Frames start only in the buffer's first half, so that the second always holds the rest of the
   * last one. Reading no further than its end empties the buffer, and nothing is ever moved.
   */
  private int readLimit(Block buffer) {
    int half = Prefix.BYTES + maxFrameBytes;
    int prefixEnd = start + Prefix.BYTES;
    int frameEnd =
        end < prefixEnd
            ? prefixEnd
            : prefixEnd + Prefix.read(buffer.memory(), buffer.offset() + start);
    return Math.max(half, frameEnd);
  }

  private void lendWholeFrames(Memory memory, int base, FrameSink sink) throws IOException {
    long readNanos = MonotonicClock.nowNanos();
    while (end - start >= Prefix.BYTES) {
      int frameBytes = Prefix.read(memory, base + start);
      if (frameBytes <= 0 || frameBytes > maxFrameBytes) {
        // The sink cannot use these bytes, but it is the one that counts damage.
        sink.onFrame(readNanos, memory, base + start, Math.min(end - start, DAMAGE_SHOWN_BYTES));
        throw new IOException("damaged framing");
      }
      if (end - start - Prefix.BYTES < frameBytes) {
        return;
      }
      sink.onFrame(readNanos, memory, base + start + Prefix.BYTES, frameBytes);
      start += Prefix.BYTES + frameBytes;
    }
  }
}
