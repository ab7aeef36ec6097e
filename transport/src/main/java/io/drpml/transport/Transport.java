package io.drpml.transport;

import java.nio.ByteBuffer;

/**
 * Carries frames to numbered peers. A frame may be lost, damaged, repeated or overtaken.
 *
 * <p>One thread at a time may call the methods, except for {@link #await} and {@link #wakeUp}. Only
 * {@link #await} blocks.
 */
public interface Transport extends AutoCloseable {
  /** The deadline of something that is not scheduled. */
  long NEVER = Long.MAX_VALUE;

  /** What this transport can carry. Does not change. */
  Limits limits();

  /** The same object at every call. */
  default Route route(int peer) {
    return Route.PLAIN;
  }

  /**
   * Takes the remaining bytes of both buffers as one frame, or refuses it whole for lack of room.
   * Neither buffer is read after the call, which may move their positions.
   */
  boolean trySend(
      long nowNanos, int peer, Priority priority, ByteBuffer header, ByteBuffer payload);

  /**
   * Ends a batch: frames that were taken may be held until this call. Returns the time at which the
   * writing ended, so that its length is not mistaken for the network's.
   */
  long flush(long nowNanos);

  /**
   * Lends some of the waiting frames to the sink, which may send meanwhile. Returns zero when there
   * was no input.
   */
  int poll(long nowNanos, FrameSink sink);

  /** When a poll and a flush are due even if no input comes. */
  long nextDeadline();

  /** Sleeps until there may be input, the time is up, or {@link #wakeUp}. One sleeper at a time. */
  void await(long timeoutNanos);

  /** Ends the current {@link #await}, or the next one if there is none. */
  void wakeUp();

  @Override
  void close();

  /**
   * What a transport can carry.
   *
   * @param frameBytes the largest frame
   * @param receiveBufferBytes how much input, from all peers together, can wait for a poll
   * @param controlsCongestion whether the transport itself keeps the network from overload
   */
  record Limits(int frameBytes, int receiveBufferBytes, boolean controlsCongestion) {}
}
