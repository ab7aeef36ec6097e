package io.drpml.trace;

import static io.drpml.TestData.buffer;
import static io.drpml.TestData.patterned;
import static io.drpml.faultinject.sim.SeenFrame.fragment;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Iterables;
import io.drpml.Counter;
import io.drpml.Counters;
import io.drpml.Job;
import io.drpml.LocalJobs;
import io.drpml.Setting;
import io.drpml.faultinject.FaultKind;
import io.drpml.faultinject.sim.Effect;
import io.drpml.faultinject.sim.Network;
import io.drpml.faultinject.sim.Simulation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TraceTest {
  private static final String FAULTS = "loss 10% corrupt 5% reorder 10% duplicate 5%";

  @TempDir Path directory;

  @Test
  void theEventsTellTheStoryOfALostFragment() throws IOException {
    Simulation sim = traced().fragmentBytes(1024).faults("").build();
    sim.link(0, 1).dropOnce(fragment(5));

    sim.transfer(0, 1, patterned(8000));
    sim.close(0);

    List<JsonNode> sender = events(0);
    assertThat(sender.get(0).toString())
        .startsWith("{\"ns\":0,\"event\":\"open\",\"version\":1,\"rank\":0,\"ranks\":2,");
    assertThat(sender)
        .extracting(event -> event.get("event").asText())
        .containsSubsequence(
            "start", "complete", "send", "receive", "loss", "send", "resend", "close");
    assertThat(sender).extracting(event -> event.get("ns").asLong()).isSorted();
    assertThat(named("receive", sender).get(0).toString())
        .contains("\"type\":\"ack\"", "\"cumulative\":0,\"masks\":[\"0x5f\"]");
    assertThat(named("loss", sender))
        .singleElement()
        .asString()
        .endsWith("\"transmission\":6,\"vfrag\":0,\"index\":5,\"cause\":\"gap\"}");
    assertThat(named("resend", sender))
        .singleElement()
        .asString()
        .endsWith("\"vfrag\":0,\"index\":5,\"cause\":\"gap\"}");
    assertThat(named("complete", events(1)))
        .singleElement()
        .asString()
        .endsWith("\"peer\":0,\"tag\":0,\"bytes\":8000}");
  }

  @Test
  void theEventsAgreeWithTheCountersAndTracingChangesNothing() throws IOException {
    Simulation sim = traced().build();
    Simulation plain = Simulation.ofRanks(2).faults(FAULTS).build();

    for (Simulation each : List.of(sim, plain)) {
      each.transfer(0, 1, patterned(400_000));
      each.runFor(Duration.ofSeconds(1));
    }

    assertThat(sim.digest()).isEqualTo(plain.digest());
    for (FaultKind kind :
        List.of(FaultKind.LOSS, FaultKind.CORRUPT, FaultKind.REORDER, FaultKind.DUPLICATE)) {
      assertThat(
              Stream.concat(events(0).stream(), events(1).stream())
                  .filter(event -> event.path("faults").toString().contains(kind.word()))
                  .count())
          .isPositive()
          .isEqualTo(sim.injected(kind).applied());
    }
    assertMatchesCounters(0, sim.counters(0));
    assertMatchesCounters(1, sim.counters(1));
    assertThat(named("window", events(0))).hasSizeGreaterThan(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gm", "tcp"})
  void realRanksLeaveTheSameTrace(String transport) throws Exception {
    Job[] jobs = new Job[2];
    LocalJobs.run(
        2,
        LocalJobs.faulty(transport)
            .with(Setting.FRAGMENT_BYTES, "1024")
            .with(Setting.TRACE, directory.toString()),
        job -> {
          jobs[job.world().rank()] = job;
          if (job.world().rank() == 0) {
            job.world().send(buffer(400_000), 1, 0);
          } else {
            job.world().recv(buffer(400_000), 0, 0);
          }
        });

    assertThat(jobs[0].counters().retransmitted()).isPositive();
    for (int rank = 0; rank < 2; rank++) {
      assertMatchesCounters(rank, jobs[rank].counters());
      assertThat(Iterables.getLast(events(rank)).get("event").asText()).isEqualTo("close");
    }
  }

  @Test
  void leavingARailIsAnEvent() throws IOException {
    Simulation sim =
        traced()
            .faults("")
            .rails(Network.RACK, new Network(Duration.ofNanos(9_000), 1_000_000_000, 1 << 20, 1464))
            .build();
    sim.link(0, 1, 0).always(Effect.DROP, frame -> true);

    sim.transfer(0, 1, patterned(10_000));

    assertThat(named("rail", events(0)).toString())
        .contains("\"rail\":0,\"state\":\"s", "\"rail\":1,\"state\":\"active\"");
    assertThat(named("resend", events(0)).toString()).contains("failover");
  }

  @Test
  void filesEndAtTheLimitWhileTheJobGoesOn() throws IOException {
    Simulation sim = traced().set(Setting.TRACE_LIMIT, "8KiB").build();

    assertThat(sim.transfer(0, 1, patterned(400_000))).isEqualTo(patterned(400_000));

    assertThat(Files.size(directory.resolve("rank-0.jsonl"))).isBetween(7000L, 8192L);
    assertThat(Files.size(directory.resolve("rank-0.pcapng"))).isBetween(7000L, 8192L);
    assertThat(Iterables.getLast(events(0)).get("event").asText()).isEqualTo("limit");
  }

  @Test
  void anEarlierTraceIsNeverOverwritten() throws IOException {
    Path earlier = Files.writeString(directory.resolve("rank-0.pcapng"), "earlier");

    assertThatThrownBy(() -> traced().build()).hasMessageContaining("would overwrite " + earlier);

    assertThat(earlier).hasContent("earlier");
    assertThat(directory.toFile().list()).containsExactly("rank-0.pcapng");
  }

  @Test
  void filesAreTheOwnersAndHoldNoPassWhateverIsDamaged() throws IOException {
    Simulation sim =
        traced().faults("corrupt 30% swap").set(Setting.TRACE_PAYLOAD, "128KiB").build();

    sim.transfer(0, 1, patterned(400_000));

    assertThat(sim.counters(1).get(Counter.HEADER_CHECKSUM_FAILURES)).isPositive();
    Path capture = directory.resolve("rank-1.pcapng");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(capture)))
        .isEqualTo("rw-------");
    String pass =
        new String(
            ByteBuffer.allocate(8).order(ByteOrder.nativeOrder()).putLong(Simulation.JOB).array(),
            ISO_8859_1);
    String bytes = Files.readString(capture, ISO_8859_1);
    assertThat(bytes.length()).isGreaterThan(400_000);
    assertThat(List.of(pass.substring(0, 4), pass.substring(4))).noneMatch(bytes::contains);
  }

  private void assertMatchesCounters(int rank, Counters counters) throws IOException {
    List<JsonNode> events = events(rank);
    assertThat(named("send", events).stream().mapToLong(event -> event.get("bytes").asLong()).sum())
        .isEqualTo(counters.get(Counter.WIRE_BYTES_SENT));
    assertThat(named("resend", events)).hasSize((int) counters.retransmitted());
    assertThat(events.stream().filter(event -> event.path("verdict").asText().startsWith("bad_")))
        .hasSize((int) counters.checksumFailures());
  }

  private Simulation.Builder traced() {
    return Simulation.ofRanks(2).faults(FAULTS).set(Setting.TRACE, directory);
  }

  private List<JsonNode> events(int rank) throws IOException {
    ObjectMapper mapper = new ObjectMapper();
    List<JsonNode> events = new ArrayList<>();
    for (String line : Files.readAllLines(directory.resolve("rank-" + rank + ".jsonl"))) {
      events.add(mapper.readTree(line));
    }
    return events;
  }

  private static List<JsonNode> named(String name, List<JsonNode> events) {
    return events.stream().filter(event -> event.get("event").asText().equals(name)).toList();
  }
}
