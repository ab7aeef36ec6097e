package io.drpml.wire;

import io.drpml.mechanism.Checksum;
import io.drpml.transport.Memory;
import java.nio.ByteBuffer;

/** Builds one header at a time: start it, fill in its flyweight, then seal it. */
public final class FrameWriter {
  private final Identity self;
  private final boolean networkOrder;
  private final Sums checksum;
  private final Memory memory =
      Memory.allocate(
          Math.max(
              AckHeader.bytes(AckHeader.MAX_MASKS),
              FragHeader.BYTES + Integer.BYTES + FragHeader.SLICE_BYTES));
  private final ByteBuffer sliceView = memory.buffer().duplicate();
  private final FragHeader frag = new FragHeader();
  private final AckHeader ack = new AckHeader();

  /** Without {@code networkOrder}, headers are written in the machine's own order. */
  public FrameWriter(Identity self, boolean networkOrder) {
    this(self, networkOrder, Checksum.crc32c());
  }

  public FrameWriter(Identity self, boolean networkOrder, Checksum checksum) {
    this.self = self;
    this.checksum = new Sums(checksum);
    this.networkOrder = networkOrder || Flyweight.NATIVE_IS_NETWORK_ORDER;
    frag.moveTo(memory, 0, this.networkOrder);
    ack.moveTo(memory, 0, this.networkOrder);
  }

  public boolean isNetworkOrder() {
    return networkOrder;
  }

  public FragHeader startFragment(FrameType type, int destination, int rail, long transmission) {
    start(type, destination, rail, transmission);
    return frag;
  }

  /** Makes the fragment's header that of one slice, and returns the payload to seal it with. */
  public ByteBuffer slice(ByteBuffer fragment, int number) {
    frag.put8(FrameHeader.FLAGS, frag.u8(FrameHeader.FLAGS) | FrameHeader.FLAG_SLICE);
    frag.put32(FragHeader.BYTES, number);
    int start = fragment.position() + number * FragHeader.SLICE_BYTES;
    memory.buffer().put(frag.sliceOffset(), fragment, start, frag.sliceBytes());
    return sliceView.limit(frag.sliceOffset() + frag.sliceBytes()).position(FragHeader.BYTES);
  }

  public ByteBuffer sealFragment(ByteBuffer payload) {
    frag.put32(FrameHeader.PAYLOAD_CRC, checksum.of(payload));
    return seal(FragHeader.BYTES);
  }

  public AckHeader startAck(int destination, int rail) {
    start(FrameType.ACK, destination, rail, 0);
    return ack;
  }

  public ByteBuffer sealAck() {
    return seal(AckHeader.bytes(ack.maskCount()));
  }

  /** A whole NACK or PING. */
  public ByteBuffer signal(FrameType type, int destination, int rail, long transmission) {
    start(type, destination, rail, transmission);
    return seal(FrameHeader.BYTES);
  }

  private void start(FrameType type, int destination, int rail, long transmission) {
    frag.put8(FrameHeader.VERSION, FrameHeader.CURRENT_VERSION);
    frag.put8(FrameHeader.TYPE, type.code);
    frag.put8(
        FrameHeader.FLAGS,
        rail << FrameHeader.RAIL_SHIFT | (networkOrder ? FrameHeader.FLAG_NETWORK_ORDER : 0));
    frag.put8(FrameHeader.DETAIL, 0);
    frag.put64(FrameHeader.PASS, self.passes().applyAsLong(destination));
    frag.put16(FrameHeader.SOURCE, self.rank());
    frag.put16(FrameHeader.DESTINATION, destination);
    frag.put32(FrameHeader.PAYLOAD_CRC, 0);
    frag.put64(FrameHeader.TRANSMISSION, transmission);
  }

  private ByteBuffer seal(int headerBytes) {
    frag.put32(FrameHeader.HEADER_CRC, checksum.ofHeader(memory, 0, headerBytes));
    return memory.view(0, headerBytes);
  }
}
