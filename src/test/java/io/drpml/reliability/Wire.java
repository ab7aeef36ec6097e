package io.drpml.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.TestData;
import io.drpml.faultinject.sim.VirtualTransports;
import io.drpml.transport.ForwardingTransport;
import io.drpml.transport.Priority;
import io.drpml.transport.Route;
import io.drpml.wire.FrameHeader;
import io.drpml.wire.FrameType;
import io.drpml.wire.Gate;
import io.drpml.wire.Identity;
import io.drpml.wire.Verdict;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A rail that keeps what is sent on it, and its route to the one peer. */
final class Wire extends ForwardingTransport implements Route {
  static final int RECEIVE_BUFFER_BYTES = 1 << 20;

  final List<byte[]> frames = new ArrayList<>();
  final List<Long> renewals = new ArrayList<>();
  boolean full;
  boolean refused;
  boolean guess;
  boolean narrow;

  Wire() {
    super(new VirtualTransports().next());
  }

  List<FrameType> types() {
    return frames.stream().map(ByteBuffer::wrap).map(FrameHeader::peekType).toList();
  }

  /** The frame as the peer reads it. */
  Gate read(int index) {
    Gate gate = new Gate(new Identity(1, 1, 2));
    byte[] frame = frames.get(index);
    assertThat(gate.check(TestData.memoryOf(frame), 0, frame.length)).isEqualTo(Verdict.SOUND);
    return gate;
  }

  @Override
  public Limits limits() {
    return new Limits(9000, RECEIVE_BUFFER_BYTES, false);
  }

  @Override
  public Route route(int peer) {
    return this;
  }

  @Override
  public boolean trySend(
      long nowNanos, int peer, Priority priority, ByteBuffer header, ByteBuffer payload) {
    return !full
        && frames.add(
            com.google.common.primitives.Bytes.concat(
                TestData.bytesOf(header), TestData.bytesOf(payload)));
  }

  @Override
  public boolean isRefused() {
    return refused;
  }

  @Override
  public boolean isGuess() {
    return guess;
  }

  @Override
  public void onAnswered() {
    guess = false;
  }

  @Override
  public void renew(long nowNanos) {
    renewals.add(nowNanos);
  }

  @Override
  public void setNarrow(boolean isNarrow) {
    narrow = isNarrow;
  }
}
