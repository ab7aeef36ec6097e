package io.drpml.engine;

import static io.drpml.TestData.buffer;
import static io.drpml.TestData.patterned;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.drpml.Communicator;
import io.drpml.Request;
import io.drpml.Setting;
import io.drpml.faultinject.sim.Effect;
import io.drpml.faultinject.sim.Simulation;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DiagnosisTest {
  @Test
  void aRankSaysWhatItWaitsForAndWhy() {
    Simulation sim = Simulation.ofRanks(3).set(Setting.CREDIT_ENVELOPES, 2).build();
    assertThat(sim.describe(0)).isEqualTo("Rank 0 waits for nothing.");
    sim.transfer(0, 1, patterned(1));
    sim.assertNothingRetained();
    sim.link(0, 1).always(Effect.DROP, frame -> true);
    sim.world(0).irecv(buffer(1), 2, 5);
    sim.world(2).send(buffer(1), 0, 6);
    IntStream.range(0, 3).forEach(tag -> sim.world(0).issend(buffer(2000), 1, tag));

    sim.runFor(Duration.ofSeconds(2));

    assertThat(sim.describe(0).lines())
        .map(String::strip)
        .contains(
            "unmatched: the receive from rank 2 with tag 5",
            "messages from it that no receive has asked for: 1",
            "not yet matched or delivered: the send of 2000 bytes to rank 1 with tag 0",
            "without credit: the send of 2000 bytes to rank 1 with tag 2",
            "unacknowledged: vfrags 1 to 1, 4040 bytes; the first lacks the mask 0x7");
    assertThat(sim.describe(0))
        .contains(" 0 envelopes")
        .containsPattern("rail \\w+: silent, last answered \\d+ ms ago");
  }

  @Test
  void aDeadlineBringsTheSameAccountInBoundedLength() {
    Simulation sim = Simulation.ofRanks(40).build();
    sim.pause(39);
    IntStream.range(0, 5000).forEach(i -> sim.world(0).irecv(buffer(1), 1 + i % 38, i));
    Request hopeless = sim.world(0).issend(buffer(1), 39, 0);

    String timedOut = catchThrowable(() -> hopeless.await(Duration.ofSeconds(1))).getMessage();

    assertThat(timedOut)
        .contains("and 4992 more unmatched", "with rank 39:", "and 23 more ranks")
        .hasSizeLessThan(5000);
    assertThatThrownBy(hopeless::await)
        .hasMessageContaining("never answered")
        .hasMessageContaining("unacknowledged: vfrags 0 to 0");
  }

  @Test
  void pastTheLimitOfPendingOperationsACallThrowsAndLosesNothing() {
    Simulation sim =
        Simulation.ofRanks(2).set(Setting.MAX_PENDING, 3).set(Setting.CREDIT_ENVELOPES, 1).build();
    List<Request> receives =
        IntStream.range(0, 3).mapToObj(tag -> sim.world(1).irecv(buffer(1), 0, tag)).toList();
    IntStream.range(0, 4).forEach(tag -> sim.world(0).isend(buffer(1), 1, tag));

    assertThatThrownBy(() -> sim.world(1).irecv(buffer(1), 0, 3))
        .hasMessageContaining("3 receives already wait");
    assertThatThrownBy(() -> sim.world(0).isend(buffer(1), 1, 4))
        .hasMessageContaining("raise max_pending");

    receives.forEach(Request::await);
    assertThat(sim.world(1).recv(buffer(1), 0, Communicator.ANY_TAG).tag()).isEqualTo(3);
    sim.assertNothingRetained();
  }
}
