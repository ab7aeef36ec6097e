package io.drpml.mechanism;

import static io.drpml.TestData.direct;
import static io.drpml.TestData.patterned;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.faultinject.FaultKind;
import io.drpml.faultinject.sim.Simulation;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChecksumTest {
  private static final byte[] RFC_1071_EXAMPLE = HexFormat.of().parseHex("0001f203f4f5f6f7");

  @Test
  void theChecksumsGiveTheirPublishedValues() {
    assertThat(named("crc32c").of(ByteBuffer.wrap("123456789".getBytes(UTF_8))))
        .isEqualTo(0xE3069283);
    assertThat(named("internet").of(ByteBuffer.wrap(RFC_1071_EXAMPLE))).isEqualTo(0xFFFF - 0xDDF2);
  }

  @Test
  void theAdditiveChecksumAddsWordsOfDataAndHalfWordsOfHeaders() {
    byte[] bytes = HexFormat.of().parseHex("ffffffff0200010005");

    assertThat(named("additive").of(ByteBuffer.wrap(bytes))).isEqualTo(-1 + 0x10002 + 5);
    assertThat(named("additive").ofHeader(ByteBuffer.wrap(bytes))).isEqualTo(-1 - 1 + 2 + 1 + 5);
  }

  @Test
  void theInternetChecksumEqualsItsDefinitionAtEveryLengthAndAlignment() {
    byte[] bytes = patterned(70);
    for (int from = 0; from < 4; from++) {
      for (int to = from; to <= bytes.length; to++) {
        int sum = 0;
        for (int at = from; at < to; at++) {
          sum += (bytes[at] & 0xFF) << ((at - from) % 2 == 0 ? 8 : 0);
          sum = (sum & 0xFFFF) + (sum >>> 16);
        }
        assertThat(named("internet").of(direct(bytes).position(from).limit(to)))
            .isEqualTo(0xFFFF - sum);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "crc32c, bit, true",
    "crc32c, swap, true",
    "additive, bit, true",
    "additive, swap, false",
    "internet, bit, true",
    "internet, swap, false",
    "none, bit, false"
  })
  void eachCatchesWhatItCan(String checksum, String shape, boolean caught) {
    Simulation sim =
        Simulation.ofRanks(2)
            .set(Setting.CHECKSUM, checksum)
            .faults("frag: corrupt 10% payload " + shape)
            .build();

    byte[] received = sim.transfer(0, 1, patterned(300_000));

    long applied = sim.injected(FaultKind.CORRUPT).applied();
    assertThat(applied).isPositive();
    assertThat(sim.counters(1).checksumFailures()).isEqualTo(caught ? applied : 0);
    assertThat(Arrays.equals(received, patterned(300_000))).isEqualTo(caught);
  }

  private static Checksum named(String name) {
    Settings settings = Settings.defaults().with(Setting.CHECKSUM, name);
    return Mechanisms.of(settings).newChecksum(new Setup(settings, 1000, 1));
  }
}
