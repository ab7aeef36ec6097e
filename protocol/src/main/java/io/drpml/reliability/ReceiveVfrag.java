package io.drpml.reliability;

import static java.util.Objects.requireNonNull;

import io.drpml.transport.Block;
import io.drpml.transport.Memory;
import io.drpml.wire.FragHeader;
import io.drpml.wire.FrameType;
import org.jspecify.annotations.Nullable;

/**
 * A vfrag of which some fragments have come. A bit of {@code held} is set only once that fragment
 * is verified and in place, and its bytes are never written again.
 */
final class ReceiveVfrag {
  FrameType type = FrameType.FRAG;
  boolean networkOrder;
  int bytes;
  long position;
  long held;
  @Nullable Block bundle;

  private int fragmentBytes;
  private long all;
  private @Nullable Landing landing;

  /** A bundle gets a block to be put together in, and bulk data its landing. */
  void start(FragHeader first, @Nullable Block block, @Nullable Landing target) {
    type = first.type();
    networkOrder = first.isNetworkOrder();
    bytes = first.vfragBytes();
    fragmentBytes = first.fragmentBytes();
    position = first.position();
    all = FragHeader.fullMask(bytes, fragmentBytes);
    held = 0;
    bundle = block;
    landing = target;
  }

  boolean isComplete() {
    return held == all;
  }

  /** Returns false if the fragment does not belong with those before it. */
  boolean store(FragHeader fragment) {
    if (fragment.type() != type
        || fragment.vfragBytes() != bytes
        || fragment.fragmentBytes() != fragmentBytes
        || (landing != null && landing.landedBytes == landing.bytes)) {
      return false;
    }
    int offset = fragment.index() * fragmentBytes;
    Memory frame = fragment.memory();
    if (bundle != null) {
      frame.copyTo(
          fragment.payloadOffset(),
          bundle.memory(),
          bundle.offset() + offset,
          fragment.payloadBytes());
    } else {
      Landing target = requireNonNull(landing);
      long toByte = target.offset + (position - target.position) + offset;
      target.buffer.unpack(
          toByte, frame.buffer(), fragment.payloadOffset(), fragment.payloadBytes());
    }
    held |= 1L << fragment.index();
    return true;
  }

  void release(Port port) {
    if (bundle != null) {
      port.pool().release(bundle);
    }
    bundle = null;
    landing = null;
    port.receiveVfrags.give(this);
  }
}
