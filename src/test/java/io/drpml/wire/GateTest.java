package io.drpml.wire;

import static io.drpml.TestData.memoryOf;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class GateTest {
  private final Gate gate = new Gate(new Identity(GoldenFrames.JOB, 1, 3));

  static Stream<String> names() throws IOException {
    return GoldenFrames.byName().keySet().stream();
  }

  @ParameterizedTest
  @MethodSource("names")
  void everyFlippedBitIsCaughtAndToldApart(String name) throws IOException {
    byte[] frame = GoldenFrames.byName().get(name);
    int headerBytes =
        FrameHeader.peekType(ByteBuffer.wrap(frame)).carriesFragment()
            ? FragHeader.BYTES
            : frame.length;
    for (int bit = 0; bit < 8 * frame.length; bit++) {
      byte[] damaged = frame.clone();
      damaged[bit / 8] ^= (byte) (1 << bit % 8);
      assertThat(check(damaged))
          .as("bit %d", bit)
          .isEqualTo(bit / 8 < headerBytes ? Verdict.BAD_HEADER : Verdict.BAD_PAYLOAD);
    }
  }

  @ParameterizedTest
  @MethodSource("names")
  void noOtherLengthPasses(String name) throws IOException {
    byte[] frame = GoldenFrames.byName().get(name);
    for (int length = 0; length < frame.length + 16; length++) {
      assertThat(check(Arrays.copyOf(frame, length)) == Verdict.SOUND)
          .isEqualTo(length == frame.length);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "frag, 4, 2, FOREIGN", // version
    "frag, 8, 0, FOREIGN", // job
    "frag, 16, 3, FOREIGN", // source
    "frag, 18, 2, FOREIGN", // destination
    "ping, 5, 99, OUT_OF_RANGE", // type
    "ping, 6, 8, OUT_OF_RANGE", // flags
    "ping, 31, -1, OUT_OF_RANGE", // transmission
    "frag, 7, 3, OUT_OF_RANGE", // index
    "frag, 39, -1, OUT_OF_RANGE", // vfrag id
    "frag, 40, 5, OUT_OF_RANGE", // vfrag bytes, against the payload's length
    "match, 43, 1, OUT_OF_RANGE", // vfrag bytes, against the limit
    "frag, 47, -1, OUT_OF_RANGE", // fragment bytes
    "frag, 55, -1, OUT_OF_RANGE", // position
    "ack, 7, 3, OUT_OF_RANGE", // number of masks
    "ack, 39, -1, OUT_OF_RANGE", // cumulative id
    "ack, 76, 4, OUT_OF_RANGE", // closing step
  })
  void soundChecksumsDoNotExcuseWrongFields(String name, int offset, byte value, Verdict verdict)
      throws IOException {
    byte[] frame = GoldenFrames.byName().get(name);
    assertThat(check(Forgery.resealed(frame))).isEqualTo(Verdict.SOUND);
    frame[offset] = value;
    assertThat(check(Forgery.resealed(frame))).isEqualTo(verdict);
  }

  private Verdict check(byte[] frame) {
    return gate.check(memoryOf(frame), 0, frame.length);
  }
}
