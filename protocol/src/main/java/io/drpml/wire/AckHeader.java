package io.drpml.wire;

import com.google.common.primitives.Ints;

/**
 * All that a receiver has to tell its sender. Each ACK stands alone, so losing one costs only time.
 *
 * <pre>
 * 32 u64 cumulative: every vfrag below this id is delivered
 * 40 u64 the lowest transmission that came out of order since the last ACK, or 0
 * 48 u32 ns since the highest transmission was read
 * 52 u32 ns for which that one may have lain unread
 * 56 u64 limit on all eager bytes    64 u64 limit on all envelopes
 * 72 u32 limit on bytes in flight    76 u32 closing step
 * 80 u64 masks of the vfrags from the cumulative id on
 * </pre>
 */
public final class AckHeader extends FrameHeader {
  /** Also the most vfrags that may be open on a link, so that one ACK describes them all. */
  public static final int MAX_MASKS = 128;

  public static final int LAST_CLOSE_STEP = 3;

  private static final int CUMULATIVE = 32;
  private static final int LATE_TRANSMISSION = 40;
  private static final int HELD_NANOS = 48;
  private static final int UNREAD_NANOS = 52;
  private static final int BYTE_LIMIT = 56;
  private static final int ENVELOPE_LIMIT = 64;
  private static final int WINDOW_BYTES = 72;
  private static final int CLOSE_STEP = 76;
  private static final int MASKS = 80;

  public static int bytes(int masks) {
    return MASKS + masks * Long.BYTES;
  }

  public long cumulative() {
    return i64(CUMULATIVE);
  }

  public long lateTransmission() {
    return i64(LATE_TRANSMISSION);
  }

  /** Saturates at {@link Integer#MAX_VALUE}, as does {@link #unreadNanos}. */
  public int heldNanos() {
    return i32(HELD_NANOS);
  }

  public int unreadNanos() {
    return i32(UNREAD_NANOS);
  }

  public long byteLimit() {
    return i64(BYTE_LIMIT);
  }

  public long envelopeLimit() {
    return i64(ENVELOPE_LIMIT);
  }

  public int windowBytes() {
    return i32(WINDOW_BYTES);
  }

  public int closeStep() {
    return i32(CLOSE_STEP);
  }

  public int maskCount() {
    return u8(DETAIL);
  }

  /** The fragments held of vfrag {@code cumulative() + index}. */
  public long mask(int index) {
    return i64(MASKS + index * Long.BYTES);
  }

  public void setDelivered(long cumulative, int maskCount) {
    put64(CUMULATIVE, cumulative);
    put8(DETAIL, maskCount);
  }

  public void setMask(int index, long mask) {
    put64(MASKS + index * Long.BYTES, mask);
  }

  public void setEcho(long highest, long late, long heldNanos, long unreadNanos) {
    put64(TRANSMISSION, highest);
    put64(LATE_TRANSMISSION, late);
    put32(HELD_NANOS, Ints.saturatedCast(heldNanos));
    put32(UNREAD_NANOS, Ints.saturatedCast(unreadNanos));
  }

  public void setCredit(long byteLimit, long envelopeLimit) {
    put64(BYTE_LIMIT, byteLimit);
    put64(ENVELOPE_LIMIT, envelopeLimit);
  }

  public void setWindowBytes(int bytes) {
    put32(WINDOW_BYTES, bytes);
  }

  public void setCloseStep(int step) {
    put32(CLOSE_STEP, step);
  }

  boolean isInRange() {
    return (cumulative() | lateTransmission() | byteLimit() | envelopeLimit()) >= 0
        && (heldNanos() | unreadNanos() | windowBytes() | closeStep()) >= 0
        && closeStep() <= LAST_CLOSE_STEP
        && maskCount() <= MAX_MASKS;
  }
}
