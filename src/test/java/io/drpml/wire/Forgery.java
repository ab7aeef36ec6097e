package io.drpml.wire;

import static io.drpml.TestData.bytesOf;

import io.drpml.mechanism.Checksum;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Gives an altered frame sound checksums, as if the damage had slipped past them. */
public final class Forgery {
  private Forgery() {}

  public static byte[] resealed(byte[] frame) {
    ByteBuffer bytes = fieldsOf(frame.clone());
    FrameType type = FrameHeader.peekType(bytes);
    boolean hasPayload = type != null && type.carriesFragment() && frame.length >= FragHeader.BYTES;
    int headerBytes = hasPayload ? FragHeader.BYTES : frame.length;
    Checksum checksum = Checksum.crc32c();
    if (hasPayload) {
      bytes.putInt(
          FrameHeader.PAYLOAD_CRC,
          checksum.of(bytes.slice(headerBytes, frame.length - headerBytes)));
    }
    return bytesOf(bytes.putInt(0, checksum.of(bytes.slice(4, headerBytes - 4))));
  }

  /** A view in the frame's own byte order. */
  public static ByteBuffer fieldsOf(byte[] frame) {
    boolean networkOrder = (frame[FrameHeader.FLAGS] & FrameHeader.FLAG_NETWORK_ORDER) != 0;
    return ByteBuffer.wrap(frame)
        .order(networkOrder ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
  }
}
