package io.drpml.wire;

import static io.drpml.TestData.bytesOf;
import static io.drpml.TestData.memoryOf;
import static io.drpml.TestData.patterned;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.transport.Memory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The edges of what the gate lets through. */
class RangesTest {
  private final FrameWriter writer = new FrameWriter(new Identity(GoldenFrames.JOB, 2, 3), false);
  private final Gate gate = new Gate(new Identity(GoldenFrames.JOB, 1, 3));

  @ParameterizedTest
  @CsvSource({
    "0, 0, 0, true",
    "-1, 0, 0, false",
    "0, -1, 0, false",
    "0, 0, -1, false",
    "0, 0, 2097152, true",
    "0, 0, 2097153, false"
  })
  void aMatchRecord(int tag, int handle, int bytes, boolean sound) {
    MatchHeader match = placed(new MatchHeader());
    match.setEnvelope(0, tag, handle);
    match.setMessageBytes(bytes);

    assertThat(passes(match, 4 << 20)).isEqualTo(sound);
  }

  @ParameterizedTest
  @CsvSource({"0, 1, 0, true", "-1, 1, 0, false", "0, 0, 0, false", "0, 1, -1, false"})
  void aRendezvousRecord(int tag, int handle, long bytes, boolean sound) {
    RndvHeader rndv = placed(new RndvHeader());
    rndv.setEnvelope(0, tag, handle);
    rndv.setMessageBytes(bytes);

    assertThat(passes(rndv, RndvHeader.BYTES)).isEqualTo(sound);
  }

  @ParameterizedTest
  @CsvSource({
    "1, 2, 0, true",
    "0, 0, 0, false",
    "1, -1, 0, false",
    "1, 4, 0, false",
    "1, 0, -1, false",
    "0, 3, 0, true",
    "1, 3, 0, false"
  })
  void aGrantRecord(int handle, int kind, long bytes, boolean sound) {
    GrantHeader grant = placed(new GrantHeader());
    grant.set(handle, kind, bytes);

    assertThat(passes(grant, GrantHeader.BYTES)).isEqualTo(sound);
  }

  @Test
  void aRecordCutOffInItsHeaderIsRefusedUnread() {
    assertThat(Gate.checkRecord(new MatchHeader(), Memory.allocate(30), 20, 30, false)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0, 0, 3, 128, SOUND",
    "-1, 0, 0, 0, 0, OUT_OF_RANGE",
    "0, -1, 0, 0, 0, OUT_OF_RANGE",
    "0, 0, -1, 0, 0, OUT_OF_RANGE",
    "0, 0, 0, -1, 0, OUT_OF_RANGE"
  })
  void anAck(int held, int unread, int window, int closeStep, int masks, Verdict verdict) {
    AckHeader ack = writer.startAck(1, 7);
    ack.setDelivered(0, masks);
    ack.setEcho(0, 0, held, unread);
    ack.setWindowBytes(window);
    ack.setCloseStep(closeStep);

    assertThat(check(bytesOf(writer.sealAck()))).isEqualTo(verdict);
    assertThat(gate.header().rail()).isEqualTo(7);
  }

  @ParameterizedTest
  @CsvSource({
    "2097152, 32768, 63, 32768, SOUND",
    "65, 1, 0, 1, OUT_OF_RANGE", // more fragments than a mask has bits
    "20, 10, 2, 0, OUT_OF_RANGE", // an empty one after the last
    "0, 0, 0, 0, OUT_OF_RANGE"
  })
  void aFragment(int vfragBytes, int fragmentBytes, int index, int payload, Verdict verdict) {
    startFragment(vfragBytes, fragmentBytes, index);

    assertThat(check(sealed(ByteBuffer.allocate(payload)))).isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource({
    "2500, 0, 1024, SOUND",
    "2500, 2, 452, SOUND",
    "2500, 2, 451, OUT_OF_RANGE",
    "2500, -1, 1024, OUT_OF_RANGE",
    "2048, 2, 0, OUT_OF_RANGE",
    "65536, 63, 1024, SOUND",
    "65537, 0, 1024, OUT_OF_RANGE"
  })
  void aSlice(int fragmentBytes, int number, int bytes, Verdict verdict) {
    startFragment(fragmentBytes, fragmentBytes, 0);
    writer.slice(ByteBuffer.allocate(fragmentBytes), 0);
    ByteBuffer payload = ByteBuffer.allocate(Integer.BYTES + bytes).order(ByteOrder.nativeOrder());

    assertThat(check(sealed(payload.putInt(0, number)))).isEqualTo(verdict);
  }

  @Test
  void aPingAfterAFragmentKeepsNothingOfIt() throws IOException {
    startFragment(20, 10, 1);
    sealed(ByteBuffer.wrap(patterned(10)));

    assertThat(bytesOf(writer.signal(FrameType.PING, 1, 0, 15)))
        .isEqualTo(GoldenFrames.byName().get("ping"));
  }

  @ParameterizedTest
  @CsvSource({"0, 16, 2", "8, 16, 2", "0, 17, -1", "16, 0, -1"})
  void damagedBytesAreBlamedOnARankWhosePassTheyNearlyHold(int before, int wrongBits, int source)
      throws IOException {
    byte[] ping = GoldenFrames.byName().get("ping");
    Forgery.fieldsOf(ping).putLong(FrameHeader.PASS, GoldenFrames.JOB ^ ((1L << wrongBits) - 1));
    byte[] bytes = com.google.common.primitives.Bytes.concat(new byte[before], ping);

    assertThat(gate.likelySource(memoryOf(bytes), 0, bytes.length)).isEqualTo(source);
    assertThat(gate.likelySource(memoryOf(bytes), 0, bytes.length - 1))
        .isEqualTo(Gate.UNKNOWN_SOURCE);
  }

  @Test
  void aRankLiesWithinAJobThatAHeaderCanNumber() {
    assertThat(new Identity(0, 65_535, 65_536).size()).isEqualTo(FrameHeader.MAX_RANKS);
    assertThatThrownBy(() -> new Identity(0, 0, 65_537)).hasMessageContaining("not 65537");
    assertThatThrownBy(() -> new Identity(0, 3, 3)).hasMessage("Rank 3 is not from 0 to 2");
  }

  private void startFragment(int vfragBytes, int fragmentBytes, int index) {
    FragHeader header = writer.startFragment(FrameType.FRAG, 1, 0, 1);
    header.setVfrag(0, vfragBytes, fragmentBytes, 0);
    header.setFragment(index, false);
  }

  private byte[] sealed(ByteBuffer payload) {
    return com.google.common.primitives.Bytes.concat(
        bytesOf(writer.sealFragment(payload)), bytesOf(payload));
  }

  private Verdict check(byte[] frame) {
    return gate.check(memoryOf(frame), 0, frame.length);
  }

  private static <H extends RecordHeader> H placed(H header) {
    header.wrap(Memory.allocate(RndvHeader.BYTES), 0, false);
    return header;
  }

  private static boolean passes(RecordHeader header, int bundleBytes) {
    return Gate.checkRecord(header, header.memory, 0, bundleBytes, false);
  }
}
