package io.drpml.faultinject;

import static com.google.common.base.Preconditions.checkArgument;

import java.nio.ByteBuffer;

/** A copy of a frame that a fault has hit, and what is to become of it. Valid during the call. */
public final class HitFrame {
  private ByteBuffer bytes = ByteBuffer.allocate(0);
  private int headerBytes;
  private int destination;
  private long nowNanos;
  long holdNanos;
  int duplicates;
  boolean dropped;

  HitFrame() {}

  void load(long newNowNanos, int peer, ByteBuffer header, ByteBuffer payload) {
    nowNanos = newNowNanos;
    destination = peer;
    headerBytes = header.remaining();
    int length = headerBytes + payload.remaining();
    if (bytes.capacity() < length) {
      bytes = ByteBuffer.allocate(Math.max(length, 2 * bytes.capacity()));
    }
    bytes.clear().limit(length).put(0, header, header.position(), headerBytes);
    bytes.put(headerBytes, payload, payload.position(), payload.remaining());
    holdNanos = 0;
    duplicates = 0;
    dropped = false;
  }

  /** What will be sent: all bytes up to the limit. Change them, or lower the limit. */
  public ByteBuffer bytes() {
    return bytes.rewind();
  }

  /** Where the payload starts. */
  public int headerBytes() {
    return Math.min(headerBytes, bytes.limit());
  }

  public int destination() {
    return destination;
  }

  /** When the frame will leave, on the clock of the transport's caller. */
  public long dueNanos() {
    return nowNanos + holdNanos;
  }

  public void drop() {
    dropped = true;
  }

  /** Holds the frame for this much longer. */
  public void delay(long nanos) {
    checkArgument(nanos >= 0, "a delay of %s ns is negative", nanos);
    holdNanos += nanos;
  }

  /** Sends an undamaged copy after the frame. */
  public void duplicate() {
    duplicates++;
  }
}
