package io.drpml.wire;

import static io.drpml.TestData.bytesOf;
import static io.drpml.TestData.memoryOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.transport.Memory;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GoldenFramesTest {
  private final FrameWriter little = writer(false);
  private final Gate gate = new Gate(new Identity(GoldenFrames.JOB, 1, 3));

  @ParameterizedTest
  @CsvSource({"match, false", "match-network-order, true"})
  void matchIsWrittenAndReadAsSpecified(String name, boolean networkOrder) throws IOException {
    Memory bundle = Memory.allocate(MatchHeader.BYTES + 2);
    MatchHeader match = new MatchHeader();
    match.wrap(bundle, 0, networkOrder);
    match.setEnvelope(0, 7, EnvelopeHeader.NO_HANDLE);
    match.setMessageBytes(2);
    bundle.put(match.dataOffset(), UTF_8.encode("hi"));
    assertThat(wholeBundle(writer(networkOrder), FrameType.MATCH, 9, 5, bundle))
        .isEqualTo(golden(name));

    readRecord(name, match);
    assertThat(gate.frag().vfrag()).isEqualTo(5);
    assertThat(match.tag()).isEqualTo(7);
    assertThat(match.messageBytes()).isEqualTo(2);
  }

  @Test
  void rndvIsWrittenAndReadAsSpecified() throws IOException {
    Memory bundle = Memory.allocate(RndvHeader.BYTES);
    RndvHeader rndv = new RndvHeader();
    rndv.wrap(bundle, 0, false);
    rndv.setEnvelope(0, 7, 1);
    rndv.setMessageBytes(5L << 30);
    assertThat(wholeBundle(little, FrameType.RNDV, 10, 6, bundle)).isEqualTo(golden("rndv"));

    readRecord("rndv", rndv);
    assertThat(rndv.handle()).isEqualTo(1);
    assertThat(rndv.messageBytes()).isEqualTo(5L << 30);
  }

  @Test
  void grantIsWrittenAndReadAsSpecified() throws IOException {
    Memory bundle = Memory.allocate(GrantHeader.BYTES);
    GrantHeader grant = new GrantHeader();
    grant.wrap(bundle, 0, false);
    grant.set(1, GrantHeader.LAST, 100_000);
    assertThat(wholeBundle(little, FrameType.GRANT, 11, 7, bundle)).isEqualTo(golden("grant"));

    readRecord("grant", grant);
    assertThat(grant.grantedBytes()).isEqualTo(100_000);
  }

  @Test
  void fragIsWrittenAndReadAsSpecified() throws IOException {
    FragHeader header = little.startFragment(FrameType.FRAG, 1, 0, 12);
    header.setVfrag(8, 2820, 1408, 90_112);
    header.setFragment(2, false);
    assertThat(sealed(little, UTF_8.encode("tail"))).isEqualTo(golden("frag"));

    read("frag");
    assertThat(gate.frag().position()).isEqualTo(90_112);
    assertThat(gate.frag().payloadBytes()).isEqualTo(4);
  }

  @ParameterizedTest
  @CsvSource({"ack, false", "ack-network-order, true"})
  void ackIsWrittenAndReadAsSpecified(String name, boolean networkOrder) throws IOException {
    FrameWriter writer = writer(networkOrder);
    AckHeader ack = writer.startAck(1, 0);
    ack.setDelivered(6, 2);
    ack.setMask(0, 0b1101);
    ack.setMask(1, 0b1);
    ack.setEcho(14, 12, 1500, 200);
    ack.setCredit(4 << 20, 1 << 20);
    ack.setWindowBytes(64 << 10);
    ack.setCloseStep(0);
    assertThat(bytesOf(writer.sealAck())).isEqualTo(golden(name));

    read(name);
    assertThat(gate.ack().cumulative()).isEqualTo(6);
    assertThat(gate.ack().mask(0)).isEqualTo(0b1101);
    assertThat(gate.ack().heldNanos()).isEqualTo(1500);
  }

  @Test
  void nackAndPingAreWrittenAsSpecified() throws IOException {
    assertThat(bytesOf(little.signal(FrameType.NACK, 1, 0, 13))).isEqualTo(golden("nack"));
    assertThat(bytesOf(little.signal(FrameType.PING, 1, 0, 15))).isEqualTo(golden("ping"));
  }

  private void read(String name) throws IOException {
    byte[] frame = golden(name);
    assertThat(gate.check(memoryOf(frame), 0, frame.length)).isEqualTo(Verdict.SOUND);
    assertThat(gate.header().source()).isEqualTo(2);
  }

  private void readRecord(String name, RecordHeader record) throws IOException {
    read(name);
    FragHeader frag = gate.frag();
    int end = frag.payloadOffset() + frag.payloadBytes();
    assertThat(
            Gate.checkRecord(
                record, frag.memory(), frag.payloadOffset(), end, frag.isNetworkOrder()))
        .isTrue();
    assertThat(
            Gate.checkRecord(
                record, frag.memory(), frag.payloadOffset(), end - 1, frag.isNetworkOrder()))
        .isFalse();
  }

  private static byte[] wholeBundle(
      FrameWriter writer, FrameType type, long transmission, long vfrag, Memory bundle) {
    FragHeader header = writer.startFragment(type, 1, 0, transmission);
    header.setVfrag(vfrag, bundle.capacity(), 1408, 0);
    header.setFragment(0, true);
    return sealed(writer, bundle.view(0, bundle.capacity()));
  }

  private static byte[] sealed(FrameWriter writer, ByteBuffer payload) {
    return com.google.common.primitives.Bytes.concat(
        bytesOf(writer.sealFragment(payload)), bytesOf(payload));
  }

  private static FrameWriter writer(boolean networkOrder) {
    return new FrameWriter(new Identity(GoldenFrames.JOB, 2, 3), networkOrder);
  }

  private static byte[] golden(String name) throws IOException {
    return GoldenFrames.byName().get(name);
  }
}
