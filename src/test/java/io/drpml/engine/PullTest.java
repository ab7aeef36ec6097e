package io.drpml.engine;

import static io.drpml.TestData.buffer;
import static io.drpml.TestData.direct;
import static io.drpml.TestData.patterned;
import static io.drpml.faultinject.sim.SeenFrame.ofType;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.drpml.Counter;
import io.drpml.MessageBuffer;
import io.drpml.PeerFailedException;
import io.drpml.Request;
import io.drpml.Setting;
import io.drpml.faultinject.sim.SeenFrame;
import io.drpml.faultinject.sim.SimLink;
import io.drpml.faultinject.sim.Simulation;
import io.drpml.wire.FrameType;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PullTest {
  @ParameterizedTest
  @CsvSource({
    "1000000, 300000, 0, 1", // within the burst limit
    "999999, 300000, 0, 4",
    "999999, 250000, 0, 4",
    "999999, 500000, 0, 2",
    "999999, 300000, 100001, 3" // the last piece is too small to stand alone
  })
  void aboveTheBurstLimitAMessageIsPulledInPieces(
      int burstLimit, int pieceBytes, int minPieceBytes, int pieces) {
    Simulation sim =
        Simulation.ofRanks(2)
            .set(Setting.RNDV_BURST_LIMIT, burstLimit)
            .set(Setting.RDMA_FRAG_SIZE, pieceBytes)
            .set(Setting.MIN_FRAG_SIZE, minPieceBytes)
            .faults("loss 10% reorder 10%")
            .build();

    assertThat(sim.transfer(0, 1, patterned(1_000_000))).isEqualTo(patterned(1_000_000));

    assertThat(sim.counters(1).get(Counter.PIECES_GRANTED)).isEqualTo(pieces);
    sim.assertNothingRetained();
  }

  @Test
  void piecesArePipelinedUpToTheWindowAndALaterMessageComesBetweenThem() {
    Simulation sim = Simulation.ofRanks(2).set(Setting.RDMA_WINDOW, "3MiB").build();
    Request huge = sim.world(1).irecv(buffer(20 << 20), 0, 0);
    sim.world(0).isend(buffer(20 << 20), 1, 0);
    sim.runFor(Duration.ofNanos(50_000));
    assertThat(sim.counters(1).get(Counter.PIECES_GRANTED)).isEqualTo(3);

    assertThat(sim.transfer(0, 1, patterned(200_000))).isEqualTo(patterned(200_000));

    assertThat(huge.test()).isFalse();
    assertThat(huge.await().bytes()).isEqualTo(20 << 20);
  }

  @Test
  void aPullWhoseSenderDiesFailsOnceAndLetsGoOfEverything() {
    Simulation sim = Simulation.ofRanks(2).set(Setting.RDMA_WINDOW, "2MiB").build();
    List<Request> receives =
        IntStream.of(3, 200, 5000, 5000)
            .mapToObj(
                kibibytes -> {
                  sim.world(0).isend(buffer(kibibytes << 10), 1, 0);
                  return sim.world(1).irecv(buffer(kibibytes << 10), 0, 0);
                })
            .toList();
    sim.runFor(Duration.ofNanos(50_000));

    sim.pause(0);

    assertThat(receives.get(0).await().bytes()).isEqualTo(3 << 10);
    assertThat(receives.subList(1, 4))
        .allMatch(receive -> catchThrowable(receive::await) instanceof PeerFailedException);
  }

  @ParameterizedTest
  @CsvSource({"1MiB, 4", "10000, 20", "16, 200"})
  void maxFragSizeBoundsTheVfragsOfALargeMessage(String size, int vfrags) {
    Simulation sim =
        Simulation.ofRanks(2).fragmentBytes(1000).set(Setting.MAX_FRAG_SIZE, size).build();
    SimLink link = sim.link(0, 1);

    sim.transfer(0, 1, patterned(200_000));

    assertThat(
            link.frames().stream().filter(ofType(FrameType.FRAG)).map(SeenFrame::vfrag).distinct())
        .hasSize(vfrags);
  }

  @ParameterizedTest
  @CsvSource({"128KiB, 1", "1200, 10", "0, 100"})
  void firstFragSizeBoundsHowManySmallMessagesShareAVfrag(String size, int vfrags) {
    Simulation sim = Simulation.ofRanks(2).set(Setting.FIRST_FRAG_SIZE, size).build();
    SimLink link = sim.link(0, 1);

    IntStream.range(0, 100).forEach(i -> sim.world(0).send(buffer(100), 1, 0));
    sim.world(0).flush();

    assertThat(
            link.frames().stream().filter(ofType(FrameType.MATCH)).map(SeenFrame::vfrag).distinct())
        .hasSize(vfrags);
  }

  @ParameterizedTest
  @CsvSource({"1000, MATCH", "999, RNDV"})
  void eagerLimitDecidesWhetherDataWaitsForItsReceive(int limit, FrameType first) {
    Simulation sim = Simulation.ofRanks(2).set(Setting.EAGER_LIMIT, limit).build();
    SimLink link = sim.link(0, 1);

    sim.transfer(0, 1, patterned(1000));

    assertThat(link.frames().get(0).type()).isEqualTo(first);
  }

  @Test
  void aBufferIsRegisteredOnceForAllItsUsesAndItsPositionIsLeftAlone() {
    Simulation sim = Simulation.ofRanks(2).build();
    ByteBuffer memory = direct(patterned(3_000_000)).position(7);
    byte[][] received = new byte[5][2_000_000];

    for (int i = 0; i < 5; i++) {
      sim.world(1).irecv(MessageBuffer.of(received[i]), 0, 0);
      sim.world(0).isend(MessageBuffer.of(memory).slice(i, 2_000_000), 1, 0);
    }
    sim.world(0).flush();

    assertThat(sim.counters(0).get(Counter.BUFFERS_REGISTERED)).isEqualTo(1);
    assertThat(memory.position()).isEqualTo(7);
    assertThat(received[4]).isEqualTo(Arrays.copyOfRange(patterned(3_000_000), 11, 2_000_011));
  }
}
