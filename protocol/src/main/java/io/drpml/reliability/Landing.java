package io.drpml.reliability;

import io.drpml.MessageBuffer;
import org.jspecify.annotations.Nullable;

/** A granted range of a user's buffer, which verified fragments are copied straight into. */
public abstract class Landing {
  final MessageBuffer buffer;
  final long offset;
  final long bytes;

  /** Its place among all bytes granted on the link. */
  long position;

  long landedBytes;
  @Nullable Landing next;

  protected Landing(MessageBuffer buffer, long offset, long bytes) {
    this.buffer = buffer;
    this.offset = offset;
    this.bytes = bytes;
  }

  /** Every byte is in place, and the range will not be written again. */
  protected abstract void onLanded(long landed);
}
