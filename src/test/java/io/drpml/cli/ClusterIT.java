package io.drpml.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.drpml.cli.launch.ExitStatus;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real Slurm with a network namespace for each of four nodes. */
@Tag("cluster")
class ClusterIT {
  private static final String SOAK = "\"$DRPML\" soak --json --rate 50MB/s --out \"$WORK/out\" ";

  @TempDir Path directory;

  @Test
  void aPathThatSilentlyCorruptsDeliversNothingWrongAndIsTheOnlyOneNamed() throws Exception {
    JsonNode summary =
        onCluster(
                """
        ip netns exec n2 ethtool -K eth0 tx-udp-segmentation off gso off >/dev/null
        ip netns exec n3 nft 'add table ip bad; add chain ip bad in { type filter hook prerouting priority -450; };
          add rule ip bad in ip saddr 10.77.0.2 meta length > 1100 numgen random mod 200 == 0 @th,8000,8 set 0x5a'
        """
                    + "srun -N4 --mpi=pmi2 "
                    + SOAK
                    + "--duration 3s")
            .json();

    assertThat(summary.get("wrong").asLong()).isZero();
    assertThat(summary.get("natural_checksum_failures").asLong()).isPositive();
    assertThat(report().out().lines().filter(line -> line.contains("→")))
        .singleElement()
        .asString()
        .contains("n2 → n3", "checksum failures");
  }

  @Test
  void aKilledTaskLeavesTheRestRunningAndIsReported() throws Exception {
    Drpml.Outcome outcome =
        onCluster(
            "srun -N4 --mpi=pmi2 --kill-on-bad-exit=0 "
                + SOAK
                + """
        --duration 10m --set peer.timeout=1h 2>"$WORK/log" &
        until grep -q ' [1-9][0-9,]* messages' "$WORK/log"; do sleep 0.1; done
        for pid in $(ip netns pids n1); do [[ $(<"/proc/$pid/comm") != java ]] || kill -KILL "$pid"; done
        until [[ $(sed -n '/LOST/,$p' "$WORK/log" | grep -c verified) -ge 2 ]]; do sleep 0.1; done
        scancel --signal=TERM 1
        wait
        """);

    JsonNode summary = new ObjectMapper().readTree(outcome.out());
    assertThat(outcome.out()).hasLineCount(1);
    assertThat(summary.get("lost_ranks").toString()).isEqualTo("[0]");
    assertThat(summary.get("wrong").asLong()).isZero();
    assertThat(Files.readString(directory.resolve("log"))).contains("rank 0 (n1) has gone");
    assertThat(report().status()).isEqualTo(ExitStatus.LOST_PEER);
    assertThat(report().out()).contains("n1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "salloc --quiet -N4 mpiexec.mpich -iface br0 -n 4",
        "HOME=$WORK srun -N4",
        "DRPML_COORDINATOR=n1:7000 DRPML_SECRET=0123456789abcdef DRPML_TRANSPORT=tcp DRPML_PORT_RANGE=7001-7001 srun -N4"
      })
  void theSameSoakRunsAcrossTheNodesUnderOtherLaunchers(String launcher) throws Exception {
    JsonNode summary = onCluster(launcher + " " + SOAK + "--duration 0s").json();

    assertThat(summary.get("ranks").asInt()).isEqualTo(4);
    assertThat(summary.get("messages").asLong()).isPositive();
    assertThat(report().out()).contains("4 ranks on 4 hosts", "No suspect");
  }

  @Test
  void aNodeThatIsCutOffLeavesTheSummaryToTheMajority() throws Exception {
    Drpml.Outcome outcome =
        onCluster(
            """
        ip netns exec n1 nft 'add table ip cut; add chain ip cut in { type filter hook input priority 0; }; add rule ip cut in meta l4proto udp drop;
          add chain ip cut out { type filter hook output priority 0; }; add rule ip cut out meta l4proto udp drop'
        """
                + "srun -N4 --mpi=pmi2 --kill-on-bad-exit=0 "
                + SOAK
                + "--duration 0s --set peer.timeout=5s");

    assertThat(outcome.status()).isEqualTo(ExitStatus.LOST_PEER);
    assertThat(outcome.out()).hasLineCount(1).contains("\"lost_ranks\":[0]");
    assertThat(outcome.err()).contains("\"lost_ranks\":[1,2,3]");
  }

  @Test
  void aProgramJoinsUnderOpenMpisLauncherAndUnderPmi() throws Exception {
    Drpml.Outcome outcome =
        onCluster(
            """
        javac -cp "$JAR" -d "$WORK" examples/Ring.java
        HOME=$WORK mpirun.openmpi --allow-run-as-root --oversubscribe -n 3 java -cp "$JAR:$WORK" Ring
        srun -N4 --mpi=pmi2 java -cp "$JAR:$WORK" Ring
        """);

    assertThat(outcome.out())
        .as(outcome.err())
        .isEqualTo("The ranks add up to 3\nThe ranks add up to 6\n");
  }

  @Test
  void theDocumentedBatchScriptEndsItsSoakBeforeTheTimeLimit() throws Exception {
    Path script = Path.of("examples/soak.sbatch").toAbsolutePath();

    Drpml.Outcome outcome =
        onCluster(
            "cd \"$WORK\"; cp \"$JAR\" .; sbatch --quiet --wait --time=1 "
                + script
                + " --rate 1MB/s; cat slurm-1.out");

    assertThat(outcome.status()).isZero();
    assertThat(outcome.out()).contains("time limit is near", "Soak passed: 4 ranks", "No suspect");
    assertThat(Files.readString(Path.of("docs/clusters.md"))).contains(Files.readString(script));
  }

  private Drpml.Outcome onCluster(String script) throws Exception {
    return Drpml.runScript(directory, script, "src/test/cluster/slurm-cluster", "4", "--");
  }

  private Drpml.Outcome report() throws Exception {
    return Drpml.run("report", directory.resolve("out").toString());
  }
}
