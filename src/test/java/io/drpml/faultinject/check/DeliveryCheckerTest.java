package io.drpml.faultinject.check;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.drpml.TestData;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeliveryCheckerTest {
  private final Payloads payloads = new Payloads(1, 100);
  private final List<String> violations = new ArrayList<>();
  private final DeliveryChecker checker =
      new DeliveryChecker("0 -> 1", this::meant, violations::add);

  @ParameterizedTest
  @CsvSource({
    "0 1 2,",
    "0 2, 0 -> 1: message 1 is missing",
    "0 1, 0 -> 1: message 2 is missing",
    "0 1 1 2, 0 -> 1: message 1 came again",
    "0 2 1, 0 -> 1: message 1 came out of order",
    "0 1 99999 2, 0 -> 1: message 99999 was never sent"
  })
  void eachWrongMessageIsReportedOnce(String order, String violation) {
    Splitter.on(' ')
        .splitToStream(order)
        .map(Long::valueOf)
        .forEach(sequence -> checker.onMessage(sequence, meant(sequence), 100));
    checker.onSentSoFar(3);

    assertThat(violations).isEqualTo(Stream.ofNullable(violation).toList());
  }

  @Test
  void wrongBytesAndWrongLengthsAreReported() {
    byte[] damaged = TestData.bytesOf(meant(0));
    damaged[99] ^= 1;

    assertThat(checker.onMessage(0, ByteBuffer.wrap(damaged), 100)).isFalse();
    assertThat(checker.onMessage(1, meant(1).limit(99), 99)).isFalse();
    assertThat(checker.onMessage(2, meant(3), 100)).isFalse();

    assertThat(violations)
        .hasSize(3)
        .startsWith(
            "0 -> 1: message 0 is damaged at byte 99 of 100",
            "0 -> 1: message 1 has 99 bytes instead of 100");
  }

  private ByteBuffer meant(long sequence) {
    return payloads.of(0, 1, sequence, 100);
  }
}
