package io.drpml.cli;

import static io.drpml.TestData.patterned;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.drpml.Setting;
import io.drpml.faultinject.sim.Effect;
import io.drpml.faultinject.sim.Network;
import io.drpml.faultinject.sim.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Needs tshark, and root for namespaces of its own. */
@Tag("cluster")
class TracesIT {
  private static final Path DISSECTOR = Path.of("tools/wireshark/drpml.lua").toAbsolutePath();

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theDissectorReadsFromACaptureWhatTheEventsSay(boolean networkOrder) throws Exception {
    Simulation sim =
        Simulation.ofRanks(2)
            .faults("loss 10% corrupt 10%")
            .rails(Network.RACK, Network.RACK)
            .set(Setting.NETWORK_ORDER, networkOrder)
            .set(Setting.TRACE, directory)
            .build();
    sim.transfer(0, 1, patterned(777));
    sim.transfer(0, 1, patterned(1_000_000));

    for (int rank = 0; rank < 2; rank++) {
      List<String> expected = new ArrayList<>();
      for (JsonNode frame : frames(rank, "send", "receive")) {
        expected.add(
            String.join(
                "|",
                "" + (frame.get("bytes").asInt() + 12),
                frame.get("rail").asText(),
                frame.path("transmission").asText(),
                frame.path("vfrag").asText(),
                frame.path("index").asText(),
                frame.path("cumulative").asText(),
                Streams.stream(frame.path("masks"))
                    .map(
                        mask ->
                            "0x%016x"
                                .formatted(Long.parseUnsignedLong(mask.asText().substring(2), 16)))
                    .collect(joining(",")),
                frame.has("faults") ? "injected: " + frame.get("faults").get(0).asText() : ""));
      }
      assertThat(
              tshark(
                  "rank-" + rank + ".pcapng",
                  "drpml_trace",
                  "frame.len",
                  "drpml_trace.rail",
                  "drpml.transmission",
                  "drpml.vfrag",
                  "drpml.index",
                  "drpml.cumulative",
                  "drpml.mask",
                  "frame.comment"))
          .hasSizeGreaterThan(500)
          .isEqualTo(expected);
    }
    assertThat(tshark("rank-0.pcapng", "drpml.message_bytes", "drpml.type", "drpml.message_bytes"))
        .contains("1|777", "2|1000000");
    assertThat(tshark("rank-0.pcapng", "drpml.type == 4", "drpml_trace.rail", "drpml.rail"))
        .containsOnly("0|0", "1|1");
    assertThat(tshark("rank-1.pcapng", "drpml_trace.verdict == 2", "_ws.col.Info"))
        .isNotEmpty()
        .allMatch(info -> info.endsWith("[bad payload]"));
  }

  @Test
  void theDissectorKnowsSlices() throws Exception {
    Simulation sim = Simulation.ofRanks(2).set(Setting.TRACE, directory).build();
    sim.link(0, 1).always(Effect.DROP, frame -> frame.bytes() > 1200);

    sim.transfer(0, 1, patterned(1300));

    assertThat(tshark("rank-1.pcapng", "drpml.is_slice == 1", "drpml.slice")).startsWith("0", "1");
  }

  @Test
  void theDissectorFindsEveryFrameOfRealOffloadedTraffic() throws Exception {
    Drpml.Outcome outcome =
        inNamespace(
            "--net",
            """
        ip link set lo mtu 1500 up
        dumpcap -q -i lo -f udp -B 64 -a duration:60 -w - >wire.pcapng 2>dumpcap.log &
        trap "kill $! 2>/dev/null || true" EXIT
        until [ -s wire.pcapng ]; do kill -0 $!; sleep 0.1; done
        "$0" run --set trace=. --set trace.format=jsonl "$1"
        # A capture is in order, so it is whole once it holds this last datagram.
        echo the-last-datagram >/dev/udp/127.0.0.1/9
        until grep -q the-last-datagram wire.pcapng; do kill -0 $!; sleep 0.1; done
        kill $!
        wait
        """);

    assertThat(outcome.status()).as(outcome.err()).isZero();
    List<String> sent =
        frames(0, "send").stream()
            .filter(frame -> frame.has("vfrag"))
            .map(frame -> frame.get("transmission").asText())
            .toList();
    List<String> captured = new ArrayList<>();
    for (String packet :
        tshark("wire.pcapng", "drpml.source == 0", "drpml.type", "drpml.transmission")) {
      List<List<String>> columns =
          Splitter.on('|').splitToStream(packet).map(Splitter.on(',')::splitToList).toList();
      IntStream.range(0, columns.get(0).size())
          .filter(i -> Integer.parseInt(columns.get(0).get(i)) <= 4)
          .forEach(i -> captured.add(columns.get(1).get(i)));
    }
    assertThat(captured).hasSizeGreaterThan(700).isEqualTo(sent);
    assertThat(tshark("wire.pcapng", "drpml && udp.length > 20000", "udp.length")).isNotEmpty();
    assertThat(
            tshark(
                "wire.pcapng",
                "drpml_gm.damaged || _ws.lua.error || _ws.malformed",
                "frame.number"))
        .isEmpty();
  }

  @Test
  void aFullDiskEndsTheTraceAtAWholeLineAndNotTheJob() throws Exception {
    Drpml.Outcome outcome =
        inNamespace(
            "--mount",
            """
        mkdir small
        mount -t tmpfs -o size=64k small small
        "$0" run --set trace=small --set gm.segment_size=1200 "$1"
        cp small/* .
        """);

    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.out()).isEqualTo("1000000\n");
    assertThat(outcome.err()).contains("cannot be written, and ends here", "The job goes on.");
    assertThat(frames(0, "send")).isNotEmpty();
    assertThat(tshark("rank-0.pcapng", "drpml", "drpml.type")).isNotEmpty();
  }

  /** The script gets the command as $0, and as $1 a program that sends one megabyte. */
  private Drpml.Outcome inNamespace(String kind, String script) throws Exception {
    Files.writeString(
        directory.resolve("Send.java"),
        """
        import io.drpml.*;
        public class Send {
          public static void main(String[] args) {
            try (Job job = Job.join()) {
              MessageBuffer data = MessageBuffer.of(new byte[1_000_000]);
              if (job.world().rank() == 0) job.world().send(data, 1, 0);
              else System.out.println(job.world().recv(data, 0, 0).bytes());
            }
          }
        }
        """);
    return Drpml.run(
        Drpml.command()
            .command("unshare", kind, "bash", "-ec", script, Drpml.SCRIPT.toString(), "Send.java")
            .directory(directory.toFile()));
  }

  private List<JsonNode> frames(int rank, String... events) throws IOException {
    try (MappingIterator<JsonNode> lines =
        new ObjectMapper()
            .readerFor(JsonNode.class)
            .readValues(directory.resolve("rank-" + rank + ".jsonl").toFile())) {
      return lines.readAll().stream()
          .filter(line -> List.of(events).contains(line.get("event").asText()))
          .toList();
    }
  }

  private List<String> tshark(String file, String filter, String... fields) throws Exception {
    List<String> words =
        Lists.newArrayList(
            "tshark",
            "-n",
            "-X",
            "lua_script:" + DISSECTOR,
            "-r",
            directory.resolve(file).toString(),
            "-Y",
            filter,
            "-T",
            "fields",
            "-E",
            "separator=|");
    Arrays.stream(fields).forEach(field -> words.addAll(List.of("-e", field)));
    Drpml.Outcome outcome = Drpml.run(new ProcessBuilder(words));
    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.err()).doesNotContain("Lua");
    return outcome.out().lines().toList();
  }
}
