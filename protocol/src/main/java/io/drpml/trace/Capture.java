package io.drpml.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drpml.wire.FragHeader;
import io.drpml.wire.Gate;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Frames in a pcapng file of link type USER0. Injected faults are the packet's comment, and this
 * little-endian pseudo-header comes before each frame:
 *
 * <pre>
 * 0 u8 version    1 u8 0 if sent, 1 if received    2 u8 rail    3 u8 verdict
 * 4 i32 rank      8 i32 peer, or -1
 * </pre>
 */
final class Capture {
  private static final int PSEUDO_HEADER_BYTES = 12;

  private static final int SECTION_BLOCK = 0x0A0D0D0A;
  private static final int INTERFACE_BLOCK = 1;
  private static final int PACKET_BLOCK = 6;
  private static final int BYTE_ORDER_MAGIC = 0x1A2B3C4D;
  private static final short LINK_TYPE_USER0 = 147;
  private static final int COMMENT_OPTION = 1;
  private static final int NAME_OPTION = 2;
  private static final int RESOLUTION_OPTION = 9;
  private static final byte[] NANOSECONDS = {9};

  /** More than a block needs besides its frame and its comment. */
  private static final int SLACK_BYTES = 128;

  private final TraceFile file;
  private final int rank;
  private final int payloadBytes;
  private ByteBuffer block = ByteBuffer.allocate(0);

  Capture(TraceFile file, int rank, int payloadBytes) {
    this.file = file;
    this.rank = rank;
    this.payloadBytes = payloadBytes;
    // Version 1.0, and a section of unknown length.
    start(SECTION_BLOCK, 0).putInt(BYTE_ORDER_MAGIC).putInt(1).putLong(-1);
    finish();
    // No limit on a packet's length.
    start(INTERFACE_BLOCK, 0).putInt(LINK_TYPE_USER0).putInt(0);
    option(NAME_OPTION, ("rank " + rank).getBytes(UTF_8));
    option(RESOLUTION_OPTION, NANOSECONDS);
    block.putInt(0);
    finish();
  }

  @SuppressWarnings("EnumOrdinal")
  void add(long nanos, Sighting frame, boolean hasPayload) {
    if (!file.isOpen()) {
      return;
    }
    int wanted =
        hasPayload ? Math.min(frame.length(), FragHeader.BYTES + payloadBytes) : frame.length();
    int kept = frame.hasHeader() ? wanted : 0;
    byte[] comment =
        frame.faults().isEmpty()
            ? new byte[0]
            : ("injected: " + String.join(" ", frame.faults())).getBytes(UTF_8);
    start(PACKET_BLOCK, kept + comment.length)
        .putInt(0)
        .putInt((int) (nanos >>> Integer.SIZE))
        .putInt((int) nanos);
    block.putInt(PSEUDO_HEADER_BYTES + kept).putInt(PSEUDO_HEADER_BYTES + frame.length());
    block
        .put((byte) Recorder.FORMAT_VERSION)
        .put((byte) (frame.sent() ? 0 : 1))
        .put((byte) frame.rail())
        .put((byte) frame.verdict().ordinal());
    block.putInt(rank).putInt(frame.peer());
    if (kept > 0) {
      int at = block.position();
      block.put(frame.memory().buffer().slice(frame.offset(), kept));
      Gate.blankPass(block, at);
    }
    pad();
    if (comment.length > 0) {
      option(COMMENT_OPTION, comment);
      block.putInt(0);
    }
    finish();
  }

  private ByteBuffer start(int type, int variableBytes) {
    if (block.capacity() < variableBytes + SLACK_BYTES) {
      block = ByteBuffer.allocate(2 * variableBytes + SLACK_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    }
    return block.clear().putInt(type).putInt(0);
  }

  private void option(int code, byte[] value) {
    block.putShort((short) code).putShort((short) value.length).put(value);
    pad();
  }

  private void pad() {
    while (block.position() % Integer.BYTES != 0) {
      block.put((byte) 0);
    }
  }

  /** A block's length stands at both its ends. */
  private void finish() {
    int length = block.position() + Integer.BYTES;
    block.putInt(length).putInt(Integer.BYTES, length);
    if (file.fits(length)) {
      file.add(block.array(), length);
    } else if (file.isOpen()) {
      file.closeAtLimit();
    }
  }
}
