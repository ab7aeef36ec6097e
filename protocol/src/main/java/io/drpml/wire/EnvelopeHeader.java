package io.drpml.wire;

/**
 * What a message is matched by.
 *
 * <pre>
 * 0  u64 context    8  u32 tag    12 u32 handle: the sender's name for it in a grant
 * </pre>
 */
public abstract class EnvelopeHeader extends RecordHeader {
  /** The handle of a message whose sender wants no grant. */
  public static final int NO_HANDLE = 0;

  static final int LENGTH = 16;

  private static final int CONTEXT = 0;
  private static final int TAG = 8;
  private static final int HANDLE = 12;

  public final long context() {
    return i64(CONTEXT);
  }

  public final int tag() {
    return i32(TAG);
  }

  public final int handle() {
    return i32(HANDLE);
  }

  public abstract long messageBytes();

  public final void setEnvelope(long context, int tag, int handle) {
    put64(CONTEXT, context);
    put32(TAG, tag);
    put32(HANDLE, handle);
  }
}
