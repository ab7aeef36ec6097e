package io.drpml.cli.bench;

import io.drpml.Layout;
import io.drpml.MessageBuffer;
import java.nio.ByteBuffer;

/** What a benchmark's messages lie in. */
public enum BufferKind {
  DIRECT,
  HEAP,
  /** A direct buffer of which every other block of 64 bytes is used. */
  STRIDED;

  public static final int BLOCK_BYTES = 64;

  MessageBuffer allocate(int bytes) {
    return switch (this) {
      case DIRECT -> MessageBuffer.of(ByteBuffer.allocateDirect(bytes));
      case HEAP -> MessageBuffer.of(new byte[bytes]);
      case STRIDED ->
          MessageBuffer.of(
                  ByteBuffer.allocateDirect(Math.max(0, 2 * (bytes - BLOCK_BYTES) + BLOCK_BYTES)))
              .withLayout(
                  Layout.vector(bytes / BLOCK_BYTES, BLOCK_BYTES, 2 * BLOCK_BYTES, Layout.BYTE));
    };
  }
}
