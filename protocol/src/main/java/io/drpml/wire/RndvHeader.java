package io.drpml.wire;

/**
 * A message whose data stays with the sender until it is granted.
 *
 * <pre>
 * 16 u64 length
 * </pre>
 */
public final class RndvHeader extends EnvelopeHeader {
  public static final int BYTES = 24;

  @Override
  public long messageBytes() {
    return i64(LENGTH);
  }

  public void setMessageBytes(long bytes) {
    put64(LENGTH, bytes);
  }

  @Override
  int headerBytes() {
    return BYTES;
  }

  @Override
  boolean isInRange() {
    return tag() >= 0 && handle() > NO_HANDLE && messageBytes() >= 0;
  }
}
