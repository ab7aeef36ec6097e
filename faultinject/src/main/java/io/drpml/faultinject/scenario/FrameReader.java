package io.drpml.faultinject.scenario;

import io.drpml.transport.Memory;
import io.drpml.wire.AckHeader;
import io.drpml.wire.FragHeader;
import io.drpml.wire.FrameType;
import io.drpml.wire.MatchHeader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives each frame of a run its address. The frames are as their senders made them. */
final class FrameReader {
  private static final int MAX_HEADER_BYTES = AckHeader.bytes(AckHeader.MAX_MASKS);

  private final long counterStart;
  private final Memory space = Memory.allocate(MAX_HEADER_BYTES);
  private final FragHeader frag = new FragHeader();
  private final AckHeader ack = new AckHeader();
  private final MatchHeader envelope = new MatchHeader();

  /** By the address of the first attempt. */
  private final Map<Address, Integer> attempts = new HashMap<>();

  FrameReader(long counterStart) {
    this.counterStart = counterStart;
  }

  Flight read(long nowNanos, int source, int destination, int rail, byte[] frame) {
    space.buffer().put(0, frame, 0, Math.min(frame.length, MAX_HEADER_BYTES));
    frag.wrap(space, 0);
    FrameType type = frag.type();
    Address first;
    Flight.Contents contents;
    if (type.carriesFragment()) {
      first =
          new Address(
              source,
              destination,
              Address.Kind.VFRAG,
              (int) (frag.vfrag() - counterStart),
              frag.index(),
              1);
      int fragments = Long.bitCount(FragHeader.fullMask(frag.vfragBytes(), frag.fragmentBytes()));
      contents =
          new Flight.Contents(
              type, rail, fragments, frag.isSlice(), firstTag(frame.length), List.of());
    } else if (type == FrameType.ACK) {
      ack.wrap(space, 0);
      first =
          new Address(
              source, destination, Address.Kind.ACK, (int) (ack.cumulative() - counterStart), 0, 1);
      List<Long> masks = new ArrayList<>(ack.maskCount());
      for (int i = 0; i < ack.maskCount(); i++) {
        masks.add(ack.mask(i));
      }
      contents = new Flight.Contents(type, rail, 0, false, Flight.NO_TAG, masks);
    } else {
      first =
          new Address(
              source,
              destination,
              type == FrameType.NACK ? Address.Kind.NACK : Address.Kind.PING,
              0,
              0,
              1);
      contents = new Flight.Contents(type, rail, 0, false, Flight.NO_TAG, List.of());
    }
    return new Flight(
        first.at(first.number(), first.fragment(), attempts.merge(first, 1, Integer::sum)),
        contents,
        nowNanos,
        false);
  }

  /** Both kinds of envelope start alike. */
  private int firstTag(int frameBytes) {
    if ((frag.type() != FrameType.MATCH && frag.type() != FrameType.RNDV)
        || frag.index() > 0
        || frag.isSlice()
        || frameBytes < FragHeader.BYTES + MatchHeader.BYTES) {
      return Flight.NO_TAG;
    }
    envelope.wrap(space, FragHeader.BYTES, frag.isNetworkOrder());
    return envelope.tag();
  }
}
