package io.drpml.wire;

import io.drpml.transport.Memory;

/**
 * The header of one fragment of a vfrag. The payload follows it.
 *
 * <pre>
 * 32 u64 vfrag id
 * 40 u32 bytes in the vfrag    44 u32 bytes in each fragment but the last
 * 48 u64 in a FRAG, the vfrag's position among all bytes granted on the link
 * </pre>
 */
public final class FragHeader extends FrameHeader {
  public static final int BYTES = 56;

  /** One bit of a mask for each. */
  public static final int MAX_FRAGMENTS = Long.SIZE;

  public static final int MAX_VFRAG_BYTES = 2 << 20;

  /** With its headers, a slice fits an MTU of 1,200, as the largest ACK does. */
  public static final int SLICE_BYTES = 1024;

  public static final int MAX_SLICED_BYTES = Long.SIZE * SLICE_BYTES;

  private static final int VFRAG = 32;
  private static final int VFRAG_BYTES = 40;
  private static final int FRAGMENT_BYTES = 44;
  private static final int POSITION = 48;

  /** The mask with one bit for each fragment of such a vfrag. */
  public static long fullMask(int vfragBytes, int fragmentBytes) {
    int fragments = vfragBytes <= fragmentBytes ? 1 : (vfragBytes - 1) / fragmentBytes + 1;
    return -1L >>> (MAX_FRAGMENTS - fragments);
  }

  /** One means that the fragment is sent whole. */
  public static int slicesOf(int payloadBytes) {
    return payloadBytes > MAX_SLICED_BYTES ? 1 : Long.bitCount(fullMask(payloadBytes, SLICE_BYTES));
  }

  public long vfrag() {
    return i64(VFRAG);
  }

  public int index() {
    return u8(DETAIL);
  }

  public int vfragBytes() {
    return i32(VFRAG_BYTES);
  }

  public int fragmentBytes() {
    return i32(FRAGMENT_BYTES);
  }

  public long position() {
    return i64(POSITION);
  }

  /** Whether the sender stops after this frame, for lack of data or of window. */
  public boolean endsBurst() {
    return (u8(FLAGS) & FLAG_END_OF_BURST) != 0;
  }

  public Memory memory() {
    return memory;
  }

  public int payloadOffset() {
    return offset + BYTES;
  }

  public int payloadBytes() {
    return Math.min(fragmentBytes(), vfragBytes() - index() * fragmentBytes());
  }

  /** Whether the frame holds a slice's number and that part of the fragment, in place of it all. */
  public boolean isSlice() {
    return (u8(FLAGS) & FLAG_SLICE) != 0;
  }

  public int sliceNumber() {
    return i32(BYTES);
  }

  public int sliceOffset() {
    return payloadOffset() + Integer.BYTES;
  }

  public int sliceBytes() {
    return Math.min(SLICE_BYTES, payloadBytes() - sliceNumber() * SLICE_BYTES);
  }

  public void setVfrag(long id, int vfragBytes, int fragmentBytes, long position) {
    put64(VFRAG, id);
    put32(VFRAG_BYTES, vfragBytes);
    put32(FRAGMENT_BYTES, fragmentBytes);
    put64(POSITION, position);
  }

  public void setFragment(int index, boolean endsBurst) {
    put8(DETAIL, index);
    put8(FLAGS, u8(FLAGS) | (endsBurst ? FLAG_END_OF_BURST : 0));
  }

  boolean isInRange(int payloadBytes) {
    long vfragBytes = vfragBytes();
    long fragmentBytes = fragmentBytes();
    return vfrag() >= 0
        && position() >= 0
        && vfragBytes <= MAX_VFRAG_BYTES
        && vfragBytes <= MAX_FRAGMENTS * fragmentBytes
        && fragmentBytes > 0
        && index() * fragmentBytes < vfragBytes
        && (isSlice() ? isSliceInRange(payloadBytes) : payloadBytes == payloadBytes());
  }

  private boolean isSliceInRange(int payloadBytes) {
    return payloadBytes > Integer.BYTES
        && payloadBytes() <= MAX_SLICED_BYTES
        && sliceNumber() >= 0
        && sliceNumber() < slicesOf(payloadBytes())
        && payloadBytes == Integer.BYTES + sliceBytes();
  }
}
