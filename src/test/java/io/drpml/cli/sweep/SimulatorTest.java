package io.drpml.cli.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SimulatorTest {
  static Row run(String... parameters) {
    Run run = ExperimentTest.varying(1, Map.of(), parameters).checked().runs().get(0);
    return Row.of("test", run, Simulator.run(run, ""));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 4})
  void aCleanStreamFillsItsLinkButForTheHeaders(int ranks) {
    Row row = run("network=rate 100mbit", "messages=20", "ranks=" + ranks);

    assertThat(row.text("outcome")).isEqualTo("ok");
    assertThat(row.number("ideal_mb_per_s")).isEqualTo(12.5);
    assertThat(row.number("goodput_mb_per_s")).isBetween(11.0, 12.5);
    assertThat(row.number("wire_overhead")).isBetween(0.02, 0.15);
    assertThat(row.number("bytes_delivered")).isEqualTo(20 * 65536 * (ranks - 1));
  }

  @Test
  void aPingPongMeasuresTheLatencyOneWay() {
    Row row = run("workload=pingpong", "network=latency 1ms", "size=8", "messages=50", "ranks=3");

    assertThat(row.number("latency_p50_us")).isCloseTo(1000, withinPercentage(1));
    assertThat(row.number("time_s")).isCloseTo(0.2, withinPercentage(2));
  }

  @Test
  void burstsKeepTheMeanLossRate() {
    Row row = run("loss=10%", "burst=4", "messages=200");

    assertThat(row.text("faults")).isEqualTo("loss gemodel 2.777777778% 25%");
    assertThat(row.number("loss_requested")).isCloseTo(0.1, within(1e-6));
    assertThat(row.number("loss_realised")).isCloseTo(0.1, within(0.03));
    assertThat(row.number("resent_after_gap")).isPositive();
  }

  @Test
  void damageIsEitherDetectedOrCountedAtTheApplication() {
    Row checked = run("corrupt=5% payload swap", "messages=20");
    Row unchecked = run("corrupt=5% payload swap", "messages=20", "checksum=additive");

    assertThat(checked.text("outcome")).isEqualTo("ok");
    assertThat(checked.number("damage_detected")).isPositive();
    assertThat(checked.number("damage_delivered")).isZero();
    assertThat(unchecked.succeeded()).isFalse();
    assertThat(unchecked.number("damage_delivered")).isPositive();
  }

  @Test
  void aFailedRunHasCountsButNoGoodput() {
    Row row = run("loss=100%", "peer.timeout=1s");

    assertThat(row.text("outcome")).isEqualTo("lost-peer");
    assertThat(row.number("loss_injected")).isPositive();
    assertThat(row.text("goodput_mb_per_s")).isEmpty();
  }
}
