package io.drpml.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.Counter;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.TestData;
import io.drpml.transport.Memory;
import io.drpml.transport.Rail;
import io.drpml.wire.AckHeader;
import io.drpml.wire.FragHeader;
import io.drpml.wire.FrameType;
import io.drpml.wire.FrameWriter;
import io.drpml.wire.Gate;
import io.drpml.wire.Identity;
import io.drpml.wire.MatchHeader;
import io.drpml.wire.Verdict;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Rank 0's end of a real link, whose time and whose peer the test plays by hand. */
final class HandLink implements Inlet {
  static final int FRAGMENT = 1000;
  static final int FRAME = FRAGMENT + FragHeader.BYTES;
  static final long MICROS = 1000;
  static final long MILLIS = 1_000_000;

  final List<Wire> wires = new ArrayList<>();
  final List<byte[]> bundles = new ArrayList<>();
  final List<String> violations = new ArrayList<>();
  final Port port;
  final Link link;
  long nowNanos = 1000 * MILLIS;

  private final FrameWriter peer = new FrameWriter(new Identity(1, 1, 2), false);
  private final Gate gate = new Gate(new Identity(1, 0, 2));

  HandLink(int rails, Settings settings) {
    List<Rail> named = new ArrayList<>();
    for (int rail = 0; rail < rails; rail++) {
      wires.add(new Wire());
      named.add(new Rail("wire" + rail, rail, wires.get(rail)));
    }
    port =
        new Port(
            new Identity(1, 0, 2), settings.with(Setting.FRAGMENT_BYTES, "" + FRAGMENT), named);
    link = new Link(port, 1, this);
  }

  Wire wire() {
    return wires.get(0);
  }

  long count(Counter counter) {
    return port.tally().snapshot().get(counter);
  }

  /** Queues a message that fills this many fragments. */
  void queue(int fragments) {
    link.outbox()
        .addMatch(0, 0, 0, TestData.buffer(fragments * FRAGMENT - MatchHeader.BYTES), null);
  }

  /** Runs a pass, and returns what it sent on the first rail. */
  List<FrameType> pass() {
    wires.forEach(wire -> wire.frames.clear());
    link.expireTimers(nowNanos);
    link.send(nowNanos);
    link.onFlushed(nowNanos);
    return wire().types();
  }

  List<FrameType> passAtDeadline() {
    nowNanos = Math.max(nowNanos, link.nextDeadline());
    return pass();
  }

  /** The time until the link next has something to do. */
  long dueInNanos() {
    return Math.max(0, link.nextDeadline() - nowNanos);
  }

  void hearAck(int rail, long echoed, long cumulative, long... masks) {
    hearAck(
        rail,
        ack -> {
          ack.setEcho(echoed, 0, 0, 0);
          ack.setDelivered(cumulative, masks.length);
          IntStream.range(0, masks.length).forEach(i -> ack.setMask(i, masks[i]));
        });
  }

  void hearAck(int rail, Consumer<AckHeader> fields) {
    AckHeader ack = peer.startAck(0, rail);
    ack.setDelivered(0, 0);
    ack.setEcho(0, 0, 0, 0);
    ack.setCredit(0, 0);
    ack.setWindowBytes(1 << 30);
    ack.setCloseStep(0);
    fields.accept(ack);
    check(TestData.bytesOf(peer.sealAck()));
    link.onAck(nowNanos, gate.ack());
  }

  void hear(FrameType nackOrPing, int rail, long transmission) {
    check(TestData.bytesOf(peer.signal(nackOrPing, 0, rail, transmission)));
    if (nackOrPing == FrameType.NACK) {
      link.onNack(gate.header());
    } else {
      link.onPing(nowNanos, rail, gate.header());
    }
  }

  /** A fragment of a bundle. Each of its bytes is the number of its transmission. */
  void hearFragment(long transmission, long vfrag, int index, int of, boolean endsBurst) {
    FragHeader header = peer.startFragment(FrameType.MATCH, 0, 0, transmission);
    header.setVfrag(vfrag, of * FRAGMENT, FRAGMENT, 0);
    header.setFragment(index, endsBurst);
    hearPayload(transmission);
  }

  /** A vfrag of one fragment of granted data, which ends a burst. */
  void hearGranted(long transmission, long vfrag, long position) {
    FragHeader header = peer.startFragment(FrameType.FRAG, 0, 0, transmission);
    header.setVfrag(vfrag, FRAGMENT, FRAGMENT, position);
    header.setFragment(0, true);
    hearPayload(transmission);
  }

  List<String> description() {
    List<String> lines = new ArrayList<>();
    link.describe(nowNanos, lines::add);
    return lines;
  }

  @Override
  public void onBundle(
      FrameType type, boolean networkOrder, Memory memory, int offset, int length) {
    bundles.add(TestData.bytesOf(memory.buffer().slice(offset, length)));
  }

  @Override
  public void onViolation(String what) {
    violations.add(what);
  }

  private void hearPayload(long fill) {
    byte[] payload = new byte[FRAGMENT];
    Arrays.fill(payload, (byte) fill);
    check(
        com.google.common.primitives.Bytes.concat(
            TestData.bytesOf(peer.sealFragment(ByteBuffer.wrap(payload))), payload));
    link.onFragment(nowNanos, 0, gate.frag());
  }

  private void check(byte[] frame) {
    assertThat(gate.check(TestData.memoryOf(frame), 0, frame.length)).isEqualTo(Verdict.SOUND);
  }
}
