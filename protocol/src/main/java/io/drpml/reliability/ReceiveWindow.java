package io.drpml.reliability;

import io.drpml.transport.Block;
import io.drpml.wire.AckHeader;
import io.drpml.wire.FragHeader;
import io.drpml.wire.FrameType;
import org.jspecify.annotations.Nullable;

/** Puts a link's vfrags together and delivers them in order. Ids are never reused. */
final class ReceiveWindow {
  private static final int SIZE = AckHeader.MAX_MASKS;

  /** What became of a fragment. */
  enum Outcome {
    FRESH,
    DUPLICATE,
    /** Out of order, which the recovery policy does not keep. */
    DISCARDED,
    REFUSED
  }

  final Landings landings;

  private final Port port;
  private final Inlet inlet;
  private final @Nullable ReceiveVfrag[] ring = new ReceiveVfrag[SIZE];

  /** Every vfrag below this id is delivered. */
  private long cumulative;

  /** One above the highest id seen. */
  private long end;

  ReceiveWindow(Port port, Inlet inlet) {
    this.port = port;
    this.inlet = inlet;
    cumulative = port.limits().counterStart();
    end = cumulative;
    landings = new Landings(cumulative);
  }

  long cumulative() {
    return cumulative;
  }

  boolean hasOpenVfrags() {
    return end > cumulative;
  }

  Outcome onFragment(FragHeader fragment) {
    long id = fragment.vfrag();
    if (id < cumulative) {
      return Outcome.DUPLICATE;
    }
    if (id - cumulative >= SIZE) {
      return Outcome.REFUSED;
    }
    ReceiveVfrag vfrag = ring[slot(id)];
    if (!port.keepsOutOfOrder
        && (id > cumulative
            || fragment.index() > (vfrag == null ? 0 : Long.bitCount(vfrag.held)))) {
      return Outcome.DISCARDED;
    }
    if (vfrag == null && id == cumulative && isWholeBundle(fragment)) {
      end = Math.max(end, ++cumulative);
      inlet.onBundle(
          fragment.type(),
          fragment.isNetworkOrder(),
          fragment.memory(),
          fragment.payloadOffset(),
          fragment.vfragBytes());
    } else {
      vfrag = vfrag == null ? open(fragment) : vfrag;
      if (vfrag != null && (vfrag.held & 1L << fragment.index()) != 0) {
        return Outcome.DUPLICATE;
      }
      if (vfrag == null || !vfrag.store(fragment)) {
        return Outcome.REFUSED;
      }
    }
    deliverCompleted();
    return Outcome.FRESH;
  }

  void describe(AckHeader ack) {
    int open = (int) (end - cumulative);
    ack.setDelivered(cumulative, open);
    for (int i = 0; i < open; i++) {
      ReceiveVfrag vfrag = ring[slot(cumulative + i)];
      ack.setMask(i, vfrag == null ? 0 : vfrag.held);
    }
  }

  /** Drops what is incomplete. No user's buffer is written after this. */
  void abandon() {
    for (; end > cumulative; end--) {
      ReceiveVfrag vfrag = ring[slot(end - 1)];
      if (vfrag != null) {
        ring[slot(end - 1)] = null;
        vfrag.release(port);
      }
    }
    landings.clear();
  }

  private static boolean isWholeBundle(FragHeader fragment) {
    return fragment.type() != FrameType.FRAG && fragment.vfragBytes() <= fragment.fragmentBytes();
  }

  /** Returns null for bulk data that was never granted. */
  private @Nullable ReceiveVfrag open(FragHeader first) {
    boolean bulk = first.type() == FrameType.FRAG;
    Landing landing = bulk ? landings.find(first.position(), first.vfragBytes()) : null;
    if (bulk && landing == null) {
      return null;
    }
    ReceiveVfrag vfrag = port.receiveVfrags.take();
    vfrag.start(first, bulk ? null : port.pool().take(first.vfragBytes()), landing);
    ring[slot(first.vfrag())] = vfrag;
    end = Math.max(end, first.vfrag() + 1);
    return vfrag;
  }

  private void deliverCompleted() {
    for (ReceiveVfrag vfrag; (vfrag = ring[slot(cumulative)]) != null && vfrag.isComplete(); ) {
      ring[slot(cumulative++)] = null;
      Block bundle = vfrag.bundle;
      if (bundle != null) {
        inlet.onBundle(
            vfrag.type, vfrag.networkOrder, bundle.memory(), bundle.offset(), vfrag.bytes);
      } else if (!landings.onFilled(vfrag.position, vfrag.bytes)) {
        inlet.onViolation("granted data out of order");
      }
      vfrag.release(port);
    }
  }

  private static int slot(long id) {
    return (int) id & (SIZE - 1);
  }
}
