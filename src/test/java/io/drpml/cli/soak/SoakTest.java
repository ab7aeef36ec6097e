package io.drpml.cli.soak;

import static io.drpml.TestData.bytesOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.drpml.LocalJobs;
import io.drpml.Setting;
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
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SoakTest {
  private static final SoakPlan SHORTEST = plan(TrafficPattern.ALL, "mixed", 0, false);

  private final ByteArrayOutputStream log = new ByteArrayOutputStream();
  private final AtomicInteger worstStatus = new AtomicInteger();

  @Test
  void theCheckerFailsTheSoakWhenDamageGetsPastTheChecksums() throws Exception {
    AtomicInteger forged = new AtomicInteger();

    JsonNode report =
        soak(2, SHORTEST, Settings.defaults(), inner -> new Forger(inner, forged, true));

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
    Traffic traffic = new Traffic(1, SHORTEST);
    long firstRounds = 0;
    for (int link = 0; link < size * size; link++) {
      firstRounds +=
          link / size != link % size || size == 1
              ? traffic.round(link / size, link % size, 0).size()
              : 0;
    }

    JsonNode report = soak(size, SHORTEST, Settings.defaults(), UnaryOperator.identity());

    assertThat(report.get("messages").asLong()).isGreaterThanOrEqualTo(firstRounds);
    assertThat(report.get("wrong").asLong()).isZero();
    assertThat(worstStatus.get()).isEqualTo(ExitStatus.OK);
  }

  @Test
  void sizesSpanZeroToSixteenMebibytesAndNineInTenAreSmall() {
    Traffic traffic = new Traffic(1, SHORTEST);

    int[] sizes =
        LongStream.range(0, 20_000)
            .mapToInt(n -> traffic.message(0, 1, n).bytes())
            .sorted()
            .toArray();

    assertThat(sizes).startsWith(0).endsWith(16 << 20);
    assertThat(Arrays.stream(sizes).filter(size -> size < SizeMix.SMALL_BYTES).count())
        .isBetween(17_800L, 18_200L);
  }

  @ParameterizedTest
  @CsvSource({"ALL, 0 1 3", "RANDOM, 0 1 3", "RING, 1", "INCAST, ''"})
  void aPatternNamesTheSendersOfARank(TrafficPattern pattern, String sources) {
    assertThat(
            pattern.sourcesOf(2, 4, rank -> false).stream()
                .sorted()
                .map(String::valueOf)
                .collect(joining(" ")))
        .isEqualTo(sources);
  }

  @Test
  void aRingAndAnIncastCloseOverLostRanks() {
    assertThat(TrafficPattern.RING.sourcesOf(1, 4, rank -> rank == 0)).containsExactly(3);
    assertThat(TrafficPattern.INCAST.sourcesOf(1, 4, rank -> rank == 0)).containsExactly(3, 2);
  }

  @ParameterizedTest
  @CsvSource({"RING, 4", "INCAST, 3", "RANDOM, 12"})
  void eachPatternCrossesItsOwnLinksWithMessagesOfTheGivenSize(TrafficPattern pattern, int links)
      throws Exception {
    JsonNode report =
        soak(4, plan(pattern, "100", 0, false), Settings.defaults(), UnaryOperator.identity());

    assertThat(report.get("messages").asLong()).isEqualTo((long) links * Traffic.ROUND_MESSAGES);
    assertThat(report.get("bytes").asLong()).isEqualTo(100 * report.get("messages").asLong());
  }

  @Test
  void aRateCapBoundsWhatEachRankReceives() throws Exception {
    SoakPlan capped =
        new SoakPlan(
            500_000_000,
            TrafficPattern.ALL,
            SizeMix.parse("1kB"),
            100_000,
            null,
            null,
            false,
            true);

    JsonNode report = soak(2, capped, Settings.defaults(), UnaryOperator.identity());

    assertThat(report.get("bytes").asLong()).isBetween(1L, 2 * 70_000L);
  }

  @Test
  void burnInFailsOnRepairedDamageUnlessThePlanInjectedIt() throws Exception {
    SoakPlan burnIn = plan(TrafficPattern.ALL, "4MiB", 0, true);

    JsonNode injected =
        soak(
            2,
            burnIn,
            Settings.defaults().with(Setting.FAULTS, "corrupt 20%"),
            UnaryOperator.identity());
    assertThat(injected.get("checksum_failures").asLong()).isPositive();
    assertThat(worstStatus.get()).isEqualTo(ExitStatus.OK);

    JsonNode natural =
        soak(
            2, burnIn, Settings.defaults(), inner -> new Forger(inner, new AtomicInteger(), false));
    assertThat(natural.get("natural_checksum_failures").asLong()).isEqualTo(2);
    assertThat(natural.get("wrong").asLong()).isZero();
    assertThat(worstStatus.get()).isEqualTo(ExitStatus.WRONG);
  }

  @Test
  void aDeadPathIsNamedAndLosesNoRankAndOneRankSpeaks() throws Exception {
    Settings cut =
        Settings.defaults()
            .with(Setting.FAULTS, "0->1: partition")
            .with(Setting.PEER_TIMEOUT, "2s");

    JsonNode report =
        soak(3, plan(TrafficPattern.ALL, "small", 0, false), cut, UnaryOperator.identity());

    assertThat(log.toString(UTF_8).lines().filter(line -> line.startsWith("PREFLIGHT")))
        .singleElement()
        .asString()
        .matches(".*\\(rank 0\\) → .*\\(rank 1\\) on gm: nothing arrives");
    assertThat(report.get("lost_ranks").toString()).isEqualTo("[]");
    assertThat(report.get("cut_off_ranks").toString()).contains("1");
    assertThat(worstStatus.get()).isEqualTo(ExitStatus.LOST_PEER);
  }

  private static SoakPlan plan(
      TrafficPattern pattern, String sizes, long bytesPerSecond, boolean burnIn) {
    return new SoakPlan(0, pattern, SizeMix.parse(sizes), bytesPerSecond, null, null, burnIn, true);
  }

  private JsonNode soak(
      int size, SoakPlan plan, Settings settings, UnaryOperator<Transport> decorator)
      throws Exception {
    List<Summary> told = new CopyOnWriteArrayList<>();
    SoakRank rank =
        new SoakRank(
            plan, new PrintStream(log, true, UTF_8), (summary, minority) -> told.add(summary));
    LocalJobs.run(
        size, settings, decorator, job -> worstStatus.accumulateAndGet(rank.run(job), Math::max));
    assertThat(told).hasSize(1);
    return new ObjectMapper().readTree(told.get(0).json());
  }

  /**
   * Flips a bit of bulk data: in each fragment, with checksums to match, or plainly in the first.
   */
  private static final class Forger extends ForwardingTransport {
    private final AtomicInteger forged;
    private final boolean reseals;

    Forger(Transport inner, AtomicInteger forged, boolean reseals) {
      super(inner);
      this.reseals = reseals;
      this.forged = forged;
    }

    @Override
    public boolean trySend(
        long nowNanos, int peer, Priority priority, ByteBuffer header, ByteBuffer payload) {
      if (FrameHeader.peekType(header) != FrameType.FRAG || (!reseals && forged.get() > 0)) {
        return inner.trySend(nowNanos, peer, priority, header, payload);
      }
      byte[] frame = com.google.common.primitives.Bytes.concat(bytesOf(header), bytesOf(payload));
      frame[frame.length - 1] ^= 1;
      forged.incrementAndGet();
      return inner.trySend(
          nowNanos,
          peer,
          priority,
          ByteBuffer.wrap(reseals ? Forgery.resealed(frame) : frame),
          ByteBuffer.allocate(0));
    }
  }
}
