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

  /** A connection was closed because its other end did not prove that it belongs to the job. */
  default void onStranger() {}

  /** A new connection has taken the place of an earlier one, and frames may have been lost. */
  default void onReconnected(int peer) {}
}
