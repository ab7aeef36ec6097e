package io.drpml.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Two hosts joined by veth links, which are taken down, narrowed and made to reset. */
@Tag("cluster")
class RealLinksIT {
  /** {@code flowing N} returns when h1 has since taken 2 MB on ethN. */
  private static final String PRELUDE =
      """
      taken() { ip netns exec h1 cat "/sys/class/net/eth$1/statistics/rx_bytes"; }
      flowing() { local goal=$(($(taken "$1") + 2000000)); until (($(taken "$1") > goal)); do kill -0 "${ranks[0]}"; sleep 0.05; done; }
      soak() { for n in 0 1; do rank $n "$DRPML" soak --json --rate 30MB/s "$@" & ranks[n]=$!; done; }
      ended() { wait "${ranks[0]}"; wait "${ranks[1]}"; }
      wall() { ip netns exec h1 nft "add table ip wall; add chain ip wall in { type filter hook input priority 0; }; $1"; }
      unwall() { ip netns exec h1 nft delete table ip wall; }
      finish() { signal 0 TERM; ended; }
      """;

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"gm", "tcp"})
  void trafficIsStripedLeavesALinkThatIsTakenDownAndReturns(String transport) throws Exception {
    JsonNode summary =
        run(
            "ip -n h0 link set eth1 mtu 1300; ip -n h1 link set eth1 mtu 1300\n"
                + "soak --duration 1h --sizes large --transport "
                + transport
                + """

        flowing 0; flowing 1
        for link in 0 1 0; do
          ip -n h0 link set eth$link down
          for round in 1 2 3 4 5 6; do flowing $((1 - link)); done
          sleep 0.3
          ip -n h0 link set eth$link up
          flowing $link
        done
        finish
        """);

    assertThat(summary.get("rails_left").asLong()).isPositive();
  }

  @Test
  void aFirewallsResetsAndABlackoutAreOnlyLoss() throws Exception {
    JsonNode summary =
        run(
            """
        soak --duration 1h --transport tcp --set interfaces=eth0
        flowing 0
            wall 'add set ip wall brief { type ipv4_addr; flags timeout; }; add element ip wall brief { 10.1.0.1 timeout 200ms };
              add rule ip wall in ip saddr @brief meta l4proto tcp reject with tcp reset'
            sleep 0.3; flowing 0
            wall 'add rule ip wall in drop'; sleep 1.5; unwall
        flowing 0
        finish
        """);

    assertThat(summary.get("reconnections").asLong()).isGreaterThanOrEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gm", "tcp"})
  void aSpareRailThatRejectsDoesNotTurnAPauseIntoADeath(String transport) throws Exception {
    JsonNode summary =
        run(
            "soak --duration 1h --sizes large --transport "
                + transport
                + """

        flowing 0; flowing 1
        wall 'add rule ip wall in iifname eth1 reject'
        sleep 0.5; flowing 0
        signal 1 STOP; sleep 2; signal 1 CONT
        flowing 0
        finish
        """);

    assertThat(summary.get("rails_left").asLong()).isPositive();
  }

  @Test
  void tcpCrossesAPathThatSilentlyDropsLargePackets() throws Exception {
    JsonNode summary =
        run(
            """
        for host in h0 h1; do ip -n $host link set eth0 gso_max_segs 1; done
        wall 'add rule ip wall in meta length > 1300 drop'
        soak --duration 0s --sizes 2MiB --transport tcp --set interfaces=eth0
        ended
        """);

    assertThat(summary.get("bytes").asLong()).isGreaterThanOrEqualTo(4 << 20);
    assertThat(summary.get("reconnections").asLong()).isPositive();
  }

  /**
   * A route's MTU makes the kernel refuse offload. The other end's drops large packets unannounced.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ip -n h0 route replace 10.1.0.0/24 dev eth0 mtu 1300 | FragCreates",
        "ip -n h1 link set eth0 mtu 1300; ip netns exec h0 ethtool -K eth0 tx-udp-segmentation off >/dev/null | "
      })
  void largeMessagesCrossAPathWhoseMtuIsSmallerThanTheInterfaces(String narrowing, String counter)
      throws Exception {
    JsonNode summary =
        run(
            narrowing
                + "\nsoak --duration 0s --sizes 2MiB --set interfaces=eth0\nended\n"
                + (counter == null
                    ? ""
                    : "ip netns exec h0 nstat -s Ip" + counter + " | grep -q " + counter));

    assertThat(summary.get("bytes").asLong()).isGreaterThanOrEqualTo(4 << 20);
    assertThat(counter != null || summary.get("retransmitted").asLong() > 12).isTrue();
  }

  private JsonNode run(String script) throws Exception {
    JsonNode summary =
        Drpml.runScript(directory, PRELUDE + script, "src/test/cluster/two-hosts").json();
    assertThat(summary.get("wrong").asLong()).isZero();
    assertThat(summary.get("lost_ranks")).isEmpty();
    return summary;
  }
}
