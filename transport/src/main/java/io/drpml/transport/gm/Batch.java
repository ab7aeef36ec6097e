package io.drpml.transport.gm;

import static com.google.common.base.Preconditions.checkArgument;

import io.drpml.transport.FrameSink;
import io.drpml.transport.Memory;
import io.drpml.transport.socket.Prefix;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Frames for one peer, laid out as datagrams that lie end to end.
 *
 * <p>Every datagram but the last is exactly one segment long, and no frame straddles two, so each
 * datagram can be read alone or joined to others. Prefixes start on multiples of eight.
 */
final class Batch {
  /** The largest UDP payload, rounded down to the alignment. */
  static final int MAX_BYTES = 65_504;

  private static final int ALIGNMENT = 8;

  /** The kernel's UDP_MAX_SEGMENTS. */
  private static final int MAX_SEGMENTS = 64;

  /** More padding than this costs more than the system call that it saves. */
  private static final int MAX_PADDING_BYTES = 2048;

  private final Memory memory = Memory.allocate(MAX_BYTES);
  private final int segmentBytes;
  private final int capacity;
  int peer;
  @Nullable Drain drain;

  private int sentBytes;
  private int length;
  private int segmentEnd;

  Batch(int segmentBytes) {
    this.segmentBytes = segmentBytes;
    capacity = Math.min(MAX_BYTES, MAX_SEGMENTS * segmentBytes);
    segmentEnd = segmentBytes;
  }

  static int alignDown(int bytes) {
    return bytes & -ALIGNMENT;
  }

  /** Lends out each frame of the datagrams read, skipping from damage to the next sound prefix. */
  static void split(long readNanos, Memory datagrams, int length, FrameSink sink) {
    int damagedFrom = -1;
    int at = 0;
    while (at + Prefix.BYTES <= length) {
      int frameBytes = Prefix.read(datagrams, at);
      int left = length - at;
      boolean isFrame = frameBytes > 0 && frameBytes <= left - Prefix.BYTES;
      boolean isPadding = frameBytes < 0 && frameBytes >= -left;
      if (!isFrame && !isPadding) {
        damagedFrom = damagedFrom < 0 ? at : damagedFrom;
        at += ALIGNMENT;
        continue;
      }
      if (damagedFrom >= 0) {
        // The sink cannot use these bytes, but it is the one that counts damage.
        sink.onFrame(readNanos, datagrams, damagedFrom, at - damagedFrom);
        damagedFrom = -1;
      }
      if (isFrame) {
        sink.onFrame(readNanos, datagrams, at + Prefix.BYTES, frameBytes);
      }
      at += alignUp(isFrame ? Prefix.BYTES + frameBytes : -frameBytes);
    }
    if (damagedFrom >= 0) {
      sink.onFrame(readNanos, datagrams, damagedFrom, length - damagedFrom);
    }
  }

  void address(int newPeer, Drain newDrain) {
    peer = newPeer;
    if (drain != newDrain) {
      drain = newDrain;
    }
  }

  boolean isEmpty() {
    return length == 0;
  }

  /** An empty batch takes any frame that fits a segment. */
  boolean tryAdd(ByteBuffer header, ByteBuffer payload) {
    int frameBytes = header.remaining() + payload.remaining();
    int needed = alignUp(Prefix.BYTES + frameBytes);
    checkArgument(needed <= segmentBytes, "a frame of %s bytes exceeds the segment", frameBytes);
    if (length + needed > segmentEnd) {
      if (segmentEnd + needed > capacity || segmentEnd - length > MAX_PADDING_BYTES) {
        return false;
      }
      startNextSegment();
    }
    Prefix.write(memory, length, frameBytes);
    memory.putLong(length + needed - ALIGNMENT, 0);
    memory.put(memory.put(length + Prefix.BYTES, header), payload);
    length += needed;
    return true;
  }

  /** The next bytes to write: all that are left, or only one datagram. */
  ByteBuffer unsent(boolean singly) {
    int left = length - sentBytes;
    return memory.view(sentBytes, singly ? Math.min(left, segmentBytes) : left);
  }

  void onSent(int bytes) {
    sentBytes += bytes;
    if (sentBytes == length) {
      sentBytes = 0;
      length = 0;
      segmentEnd = segmentBytes;
    }
  }

  private void startNextSegment() {
    int padding = segmentEnd - length;
    if (padding > 0) {
      // What lay here was meant for another peer, and its prefixes would look sound.
      memory.zero(length, padding);
      Prefix.write(memory, length, -padding);
    }
    length = segmentEnd;
    segmentEnd = Math.min(capacity, segmentEnd + segmentBytes);
  }

  private static int alignUp(int bytes) {
    return alignDown(bytes + ALIGNMENT - 1);
  }
}
