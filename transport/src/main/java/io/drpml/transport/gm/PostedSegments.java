package io.drpml.transport.gm;

import io.drpml.transport.Memory;
import io.drpml.transport.RawMemory;
import io.drpml.transport.socket.Linux;

/** Receive buffers that are described to the kernel once, so that one read can fill several. */
final class PostedSegments {
  /** Room for a read that the kernel has joined many datagrams into. */
  private static final int SEGMENT_BYTES = 1 << 16;

  // Linux's struct mmsghdr and struct iovec, on 64-bit machines.
  private static final int HEADER_BYTES = 64;
  private static final int HEADER_VECTOR = 16;
  private static final int HEADER_VECTOR_COUNT = 24;
  private static final int HEADER_LENGTH = 56;
  private static final int VECTOR_BYTES = 16;
  private static final int VECTOR_CAPACITY = 8;

  private final Memory[] segments;
  private final Memory headers;

  PostedSegments(int tokens) {
    segments = new Memory[tokens];
    headers = Memory.allocate(tokens * (HEADER_BYTES + VECTOR_BYTES));
    for (int i = 0; i < tokens; i++) {
      segments[i] = Memory.allocate(SEGMENT_BYTES);
      int vector = tokens * HEADER_BYTES + i * VECTOR_BYTES;
      headers.putLong(vector, RawMemory.offsetOf(segments[i].buffer()));
      headers.putLong(vector + VECTOR_CAPACITY, SEGMENT_BYTES);
      headers.putLong(
          i * HEADER_BYTES + HEADER_VECTOR, RawMemory.offsetOf(headers.buffer()) + vector);
      headers.putLong(i * HEADER_BYTES + HEADER_VECTOR_COUNT, 1);
    }
  }

  /** Returns how many segments were filled. Needs Linux. */
  int fill(int descriptor) {
    return Math.max(0, Linux.readMany(descriptor, headers, segments.length));
  }

  Memory segment(int index) {
    return segments[index];
  }

  int length(int index) {
    return headers.getInt(index * HEADER_BYTES + HEADER_LENGTH);
  }
}
