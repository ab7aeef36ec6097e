package io.drpml.wire;

/**
 * The answer to a message that has a handle.
 *
 * <pre>
 * 0  u32 handle    4  u32 kind    8  u64 how many more bytes of the message to send
 * </pre>
 */
public final class GrantHeader extends RecordHeader {
  public static final int BYTES = 16;

  /** The message is matched, and this is its last grant. */
  public static final int LAST = 0;

  /** The message is matched, and more grants follow. */
  public static final int MORE = 1;

  /** The message will never be received. */
  public static final int REFUSED = 2;

  /** With no handle: the rank is closing, and no more messages will come from it. */
  public static final int FINISHED = 3;

  private static final int HANDLE = 0;
  private static final int KIND = 4;
  private static final int GRANTED_BYTES = 8;

  public int handle() {
    return i32(HANDLE);
  }

  public int kind() {
    return i32(KIND);
  }

  public long grantedBytes() {
    return i64(GRANTED_BYTES);
  }

  public void set(int handle, int kind, long grantedBytes) {
    put32(HANDLE, handle);
    put32(KIND, kind);
    put64(GRANTED_BYTES, grantedBytes);
  }

  @Override
  int headerBytes() {
    return BYTES;
  }

  @Override
  boolean isInRange() {
    return kind() == FINISHED
        ? handle() == EnvelopeHeader.NO_HANDLE
        : handle() > EnvelopeHeader.NO_HANDLE
            && kind() >= LAST
            && kind() <= REFUSED
            && grantedBytes() >= 0;
  }
}
