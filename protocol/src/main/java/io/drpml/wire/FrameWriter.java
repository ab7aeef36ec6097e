package io.drpml.wire;

import io.drpml.transport.Memory;
import java.nio.ByteBuffer;

/** Builds one header at a time: start it, fill in its flyweight, then seal it. */
public final class FrameWriter {
  private final Identity self;
  private final boolean networkOrder;
  private final Checksum checksum = new Checksum();
  private final Memory memory = Memory.allocate(AckHeader.bytes(AckHeader.MAX_MASKS));
  private final FragHeader frag = new FragHeader();
  private final AckHeader ack = new AckHeader();

  /** Without {@code networkOrder}, headers are written in the machine's own order. */
  public FrameWriter(Identity self, boolean networkOrder) {
    this.self = self;
    this.networkOrder = networkOrder || Flyweight.NATIVE_IS_NETWORK_ORDER;
    frag.moveTo(memory, 0, this.networkOrder);
    ack.moveTo(memory, 0, this.networkOrder);
  }

  public boolean isNetworkOrder() {
    return networkOrder;
  }

  public FragHeader startFragment(FrameType type, int destination, long transmission) {
    start(type, destination, transmission);
    return frag;
  }

  public ByteBuffer sealFragment(ByteBuffer payload) {
    frag.put32(FrameHeader.PAYLOAD_CRC, checksum.of(payload));
    return seal(FragHeader.BYTES);
  }

  public AckHeader startAck(int destination) {
    start(FrameType.ACK, destination, 0);
    return ack;
  }

  public ByteBuffer sealAck() {
    return seal(AckHeader.bytes(ack.maskCount()));
  }

  /** A whole NACK or PING. */
  public ByteBuffer signal(FrameType type, int destination, long transmission) {
    start(type, destination, transmission);
    return seal(FrameHeader.BYTES);
  }

  private void start(FrameType type, int destination, long transmission) {
    frag.put8(FrameHeader.VERSION, FrameHeader.CURRENT_VERSION);
    frag.put8(FrameHeader.TYPE, type.code);
    frag.put8(FrameHeader.FLAGS, networkOrder ? FrameHeader.FLAG_NETWORK_ORDER : 0);
    frag.put8(FrameHeader.DETAIL, 0);
    frag.put64(FrameHeader.JOB, self.job());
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
