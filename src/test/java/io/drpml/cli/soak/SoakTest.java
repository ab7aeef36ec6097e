package io.drpml.cli.soak;

import static io.drpml.TestData.bytesOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.drpml.LocalJobs;
import io.drpml.Settings;
import io.drpml.cli.launch.ExitStatus;
import io.drpml.transport.ForwardingTransport;
import io.drpml.transport.Priority;
import io.drpml.transport.Transport;
import io.drpml.wire.Forgery;
import io.drpml.wire.FrameHeader;
import io.drpml.wire.FrameType;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SoakTest {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream log = new ByteArrayOutputStream();
  private final AtomicInteger worstStatus = new AtomicInteger();

  @Test
  void theCheckerFailsTheSoakWhenDamageGetsPastTheChecksums() throws Exception {
    AtomicInteger forged = new AtomicInteger();

    JsonNode report = soak(2, inner -> new Forger(inner, forged));

    assertThat(forged.get()).isPositive();
    assertThat(report.get("wrong").asLong()).isPositive();
    assertThat(report.get("checksum_failures").asLong()).isZero();
    assertThat(log.toString(UTF_8))
        .containsPattern("WRONG \\d -> \\d: message \\d+ is damaged at byte");
    assertThat(worstStatus.get()).isEqualTo(ExitStatus.WRONG);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 16})
  void evenTheShortestSoakPassesHavingCrossedEveryLink(int size) throws Exception {
    Traffic traffic = new Traffic(1);
    long firstRounds = 0;
    for (int link = 0; link < size * size; link++) {
      firstRounds +=
          link / size != link % size || size == 1
              ? traffic.round(link / size, link % size, 0).size()
              : 0;
    }

    JsonNode report = soak(size, UnaryOperator.identity());

    assertThat(report.get("messages").asLong()).isGreaterThanOrEqualTo(firstRounds);
    assertThat(report.get("wrong").asLong()).isZero();
    assertThat(worstStatus.get()).isEqualTo(ExitStatus.OK);
  }

  @Test
  void sizesSpanZeroToSixteenMebibytesAndNineInTenAreSmall() {
    Traffic traffic = new Traffic(1);

    int[] sizes =
        LongStream.range(0, 20_000)
            .mapToInt(n -> traffic.message(0, 1, n).bytes())
            .sorted()
            .toArray();

    assertThat(sizes).startsWith(0).endsWith(16 << 20);
    assertThat(Arrays.stream(sizes).filter(size -> size < Traffic.SMALL_BYTES).count())
        .isBetween(17_800L, 18_200L);
  }

  private JsonNode soak(int size, UnaryOperator<Transport> decorator) throws Exception {
    LocalJobs.run(
        size,
        Settings.defaults(),
        decorator,
        job ->
            worstStatus.accumulateAndGet(
                SoakRank.run(
                    job,
                    Duration.ZERO,
                    true,
                    new PrintStream(out, true, UTF_8),
                    new PrintStream(log, true, UTF_8)),
                Math::max));
    return new ObjectMapper().readTree(out.toByteArray());
  }

  /** Flips a bit of each fragment of bulk data, and makes its checksums agree. */
  private static final class Forger extends ForwardingTransport {
    private final AtomicInteger forged;

    Forger(Transport inner, AtomicInteger forged) {
      super(inner);
      this.forged = forged;
    }

    @Override
    public boolean trySend(
        long nowNanos, int peer, Priority priority, ByteBuffer header, ByteBuffer payload) {
      if (FrameHeader.peekType(header) != FrameType.FRAG) {
        return inner.trySend(nowNanos, peer, priority, header, payload);
      }
      byte[] frame = com.google.common.primitives.Bytes.concat(bytesOf(header), bytesOf(payload));
      frame[frame.length - 1] ^= 1;
      forged.incrementAndGet();
      return inner.trySend(
          nowNanos,
          peer,
          priority,
          ByteBuffer.wrap(Forgery.resealed(frame)),
          ByteBuffer.allocate(0));
    }
  }
}
