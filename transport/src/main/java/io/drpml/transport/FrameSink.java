package io.drpml.transport;

/** Borrows received frames. */
@FunctionalInterface
public interface FrameSink {
  /**
   * The bytes are unchecked, and valid only during the call.
   *
   * @param readNanos when the frame was read, which is never before it arrived
   */
  void onFrame(long readNanos, Memory memory, int offset, int length);
}
