package io.drpml.wire;

import static java.util.Objects.requireNonNull;

import io.drpml.transport.Memory;
import io.drpml.transport.Rail;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The start of every frame, and all of a NACK or a PING.
 *
 * <pre>
 * 0  u32 CRC32C of the rest of the header
 * 4  u8 version    5  u8 type    6  u8 flags    7  u8 fragment index, or number of masks
 * 8 u64 pass
 * 16 u16 source    18 u16 destination    20 u32 CRC32C of the payload
 * 24 u64 transmission number
 * </pre>
 */
public class FrameHeader extends Flyweight {
  public static final int BYTES = 32;
  public static final int MAX_RANKS = 1 << 16;

  static final int CURRENT_VERSION = 1;
  static final int FLAG_NETWORK_ORDER = 1;
  static final int FLAG_END_OF_BURST = 2;
  static final int FLAG_SLICE = 4;
  static final int RAIL_SHIFT = 4;
  static final int RAIL_FLAGS = (Rail.MAX_RAILS - 1) << RAIL_SHIFT;

  static final int HEADER_CRC = 0;
  static final int VERSION = 4;
  static final int TYPE = 5;
  static final int FLAGS = 6;
  static final int DETAIL = 7;
  static final int PASS = 8;
  static final int SOURCE = 16;
  static final int DESTINATION = 18;
  static final int PAYLOAD_CRC = 20;
  static final int TRANSMISSION = 24;

  /** Looks at a frame, in the byte order that it declares. */
  public final void wrap(Memory frame, int at) {
    moveTo(frame, at, (frame.getByte(at + FLAGS) & FLAG_NETWORK_ORDER) != 0);
  }

  /** The type that an unchecked frame claims, or null if there is no such type. */
  public static @Nullable FrameType peekType(ByteBuffer frame) {
    return frame.remaining() < BYTES
        ? null
        : FrameType.ofCode(Byte.toUnsignedInt(frame.get(frame.position() + TYPE)));
  }

  public final FrameType type() {
    return requireNonNull(FrameType.ofCode(u8(TYPE)));
  }

  public final boolean isNetworkOrder() {
    return (u8(FLAGS) & FLAG_NETWORK_ORDER) != 0;
  }

  /**
   * The rail whose numbers {@link #transmission} is among, as the sender of those counts its rails.
   */
  public final int rail() {
    return (u8(FLAGS) & RAIL_FLAGS) >> RAIL_SHIFT;
  }

  public final int source() {
    return u16(SOURCE);
  }

  /** The frame's own number; in an ACK the highest received, and in a NACK the damaged one. */
  public final long transmission() {
    return i64(TRANSMISSION);
  }
}
