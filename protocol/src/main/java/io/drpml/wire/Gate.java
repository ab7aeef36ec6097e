package io.drpml.wire;

import io.drpml.mechanism.Checksum;
import io.drpml.transport.Memory;
import java.nio.ByteBuffer;

/** The one place where received bytes are checked. Nothing is believed until it has passed. */
public final class Gate {
  private static final int KNOWN_FLAGS =
      FrameHeader.FLAG_NETWORK_ORDER
          | FrameHeader.FLAG_END_OF_BURST
          | FrameHeader.FLAG_SLICE
          | FrameHeader.RAIL_FLAGS;

  /** Room for two overwritten bytes; chance alone comes this close once in 25,000 times. */
  private static final int MAX_DAMAGED_PASS_BITS = 16;

  public static final int UNKNOWN_SOURCE = -1;

  private final Identity self;
  private final Sums checksum;
  private final FragHeader frag = new FragHeader();
  private final AckHeader ack = new AckHeader();

  public Gate(Identity self) {
    this(self, Checksum.crc32c());
  }

  public Gate(Identity self, Checksum checksum) {
    this.self = self;
    this.checksum = new Sums(checksum);
  }

  public Verdict check(Memory memory, int offset, int length) {
    if (length < FrameHeader.BYTES) {
      return Verdict.BAD_HEADER;
    }
    frag.wrap(memory, offset);
    FrameType type = FrameType.ofCode(frag.u8(FrameHeader.TYPE));
    int headerBytes = type != null && type.carriesFragment() ? FragHeader.BYTES : length;
    if (length < headerBytes
        || frag.i32(FrameHeader.HEADER_CRC) != checksum.ofHeader(memory, offset, headerBytes)) {
      return Verdict.BAD_HEADER;
    }
    if (frag.u8(FrameHeader.VERSION) != FrameHeader.CURRENT_VERSION
        || frag.u16(FrameHeader.DESTINATION) != self.rank()
        || frag.source() >= self.size()
        || frag.i64(FrameHeader.PASS) != self.passes().applyAsLong(frag.source())) {
      return Verdict.FOREIGN;
    }
    if (type == null
        || (frag.u8(FrameHeader.FLAGS) & ~KNOWN_FLAGS) != 0
        || frag.transmission() < 0) {
      return Verdict.OUT_OF_RANGE;
    }
    if (type.carriesFragment()) {
      return checkFragment(memory, length - FragHeader.BYTES);
    }
    ack.wrap(memory, offset);
    boolean inRange =
        type == FrameType.ACK
            ? length == AckHeader.bytes(ack.maskCount()) && ack.isInRange()
            : length == FrameHeader.BYTES;
    return inRange ? Verdict.SOUND : Verdict.OUT_OF_RANGE;
  }

  /**
   * Moves the header to the next record of a bundle whose fragments have all passed, and tells
   * whether that record is in range and ends within the bundle.
   */
  public static boolean checkRecord(
      RecordHeader header, Memory bundle, int at, int end, boolean networkOrder) {
    header.wrap(bundle, at, networkOrder);
    return header.headerBytes() <= end - at
        && header.isInRange()
        && header.recordBytes() <= end - at;
  }

  /**
   * Whose frame these damaged bytes probably were, for counting only. What was damaged may be the
   * transport's eight-byte prefix, which then comes first.
   */
  public int likelySource(Memory memory, int offset, int length) {
    for (int skip = 0;
        skip <= Long.BYTES && length - skip >= FrameHeader.BYTES;
        skip += Long.BYTES) {
      frag.wrap(memory, offset + skip);
      if (frag.source() < self.size()
          && Long.bitCount(frag.i64(FrameHeader.PASS) ^ self.passes().applyAsLong(frag.source()))
              <= MAX_DAMAGED_PASS_BITS) {
        return frag.source();
      }
    }
    return UNKNOWN_SOURCE;
  }

  /**
   * Makes a copy of a frame safe to show. The header's checksum would give part of the pass away.
   */
  public static void blankPass(ByteBuffer copy, int frameStart) {
    copy.putInt(frameStart + FrameHeader.HEADER_CRC, 0).putLong(frameStart + FrameHeader.PASS, 0);
  }

  /** The header of the frame last checked, whatever its type. */
  public FrameHeader header() {
    return frag;
  }

  public FragHeader frag() {
    return frag;
  }

  public AckHeader ack() {
    return ack;
  }

  private Verdict checkFragment(Memory memory, int payloadBytes) {
    if (frag.i32(FrameHeader.PAYLOAD_CRC)
        != checksum.of(memory.view(frag.payloadOffset(), payloadBytes))) {
      return Verdict.BAD_PAYLOAD;
    }
    return frag.isInRange(payloadBytes) ? Verdict.SOUND : Verdict.OUT_OF_RANGE;
  }
}
