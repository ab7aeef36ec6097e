package io.drpml.cli.bench;

import java.nio.ByteBuffer;

/** What a benchmark's messages lie in. */
public enum BufferKind {
  DIRECT,
  HEAP,
  /** A direct buffer of which every other block of 64 bytes is used. */
  STRIDED;

  public static final int BLOCK_BYTES = 64;

  Object allocate(int bytes) {
    return switch (this) {
      case DIRECT -> ByteBuffer.allocateDirect(bytes);
      case HEAP -> new byte[bytes];
      case STRIDED ->
          ByteBuffer.allocateDirect(Math.max(0, 2 * (bytes - BLOCK_BYTES) + BLOCK_BYTES));
    };
  }
}
