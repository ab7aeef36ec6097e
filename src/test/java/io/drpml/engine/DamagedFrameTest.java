package io.drpml.engine;

import static io.drpml.TestData.buffer;
import static io.drpml.TestData.patterned;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.Communicator;
import io.drpml.Counter;
import io.drpml.PeerFailedException;
import io.drpml.Request;
import io.drpml.Status;
import io.drpml.faultinject.sim.SeenFrame;
import io.drpml.faultinject.sim.SimLink;
import io.drpml.faultinject.sim.Simulation;
import io.drpml.wire.Forgery;
import io.drpml.wire.FragHeader;
import io.drpml.wire.FrameHeader;
import io.drpml.wire.FrameType;
import io.drpml.wire.GoldenFrames;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DamagedFrameTest {
  private final Simulation sim = Simulation.ofRanks(3).build();

  static Stream<String> names() throws IOException {
    return GoldenFrames.byName().keySet().stream();
  }

  @ParameterizedTest
  @MethodSource("names")
  void aFrameWithAnyBitFlippedChangesNothingButACounter(String name) throws IOException {
    byte[] frame = ofThisJob(name);
    SimLink answers = sim.link(1, 2);
    Request receive = sim.world(1).irecv(buffer(100), 2, Communicator.ANY_TAG);

    for (int bit = 0; bit < 8 * frame.length; bit++) {
      byte[] damaged = frame.clone();
      damaged[bit / 8] ^= (byte) (1 << bit % 8);
      sim.link(2, 1).inject(damaged);
    }
    sim.runFor(Duration.ofMillis(1));

    assertThat(sim.counters(1).checksumFailures()).isEqualTo(8L * frame.length);
    assertThat(answers.frames())
        .allMatch(SeenFrame.ofType(FrameType.NACK))
        .hasSize((int) sim.counters(1).get(Counter.PAYLOAD_CHECKSUM_FAILURES));
    assertThat(receive.cancel()).isTrue();
    assertThat(sim.transfer(2, 1, patterned(100))).isEqualTo(patterned(100));
    sim.assertNothingRetained();
  }

  @Test
  void theSameFrameUndamagedIsDelivered() throws IOException {
    sim.link(2, 1).inject(ofThisJob("match"));

    assertThat(sim.world(1).recv(buffer(100), 2, Communicator.ANY_TAG))
        .isEqualTo(new Status(2, 7, 2));
  }

  @Test
  void aFrameOfAnotherJobIsRefused() throws IOException {
    sim.link(2, 1).inject(GoldenFrames.byName().get("match"));
    sim.runFor(Duration.ofMillis(1));

    assertThat(sim.counters(1).get(Counter.FRAMES_REFUSED)).isEqualTo(1);
    sim.assertNothingRetained();
  }

  @Test
  void dataThatWasNeverGrantedIsRefused() throws IOException {
    sim.link(2, 1).inject(ofThisJob("frag"));
    sim.runFor(Duration.ofMillis(1));

    assertThat(sim.counters(1).get(Counter.FRAMES_REFUSED)).isEqualTo(1);
  }

  @Test
  void aGrantForNoSendFailsThatPeerAlone() throws IOException {
    sim.link(2, 1).inject(ofThisJob("grant"));

    assertThatThrownBy(() -> sim.world(1).recv(buffer(1), 2, 0))
        .isInstanceOf(PeerFailedException.class)
        .hasMessageContaining("The protocol was broken by rank 2");
    assertThat(sim.transfer(0, 1, patterned(10))).isEqualTo(patterned(10));
  }

  @Test
  void aGrantBeyondTheEndOfItsMessageFailsThePeerAndSendsNothing() throws IOException {
    sim.pause(2);
    Request send = sim.world(1).issend(buffer(60_000), 2, 0);

    sim.link(2, 1).inject(ofThisJob("grant"));

    assertThatThrownBy(send::await).hasMessageContaining("a grant for nothing that waits for one");
  }

  @Test
  void aRecordThatOverrunsItsBundleFailsThePeer() throws IOException {
    byte[] frame = ofThisJob("match");
    Forgery.fieldsOf(frame).putInt(FragHeader.BYTES + 16, 3);

    sim.link(2, 1).inject(Forgery.resealed(frame));

    assertThatThrownBy(() -> sim.world(1).recv(buffer(9), 2, Communicator.ANY_TAG))
        .hasMessageContaining("a malformed MATCH record");
  }

  /** The golden frame, as the first vfrag of the simulated link. */
  private static byte[] ofThisJob(String name) throws IOException {
    byte[] frame = GoldenFrames.byName().get(name);
    ByteBuffer fields = Forgery.fieldsOf(frame).putLong(8, Simulation.JOB);
    if (FrameHeader.peekType(fields).carriesFragment()) {
      fields.putLong(32, 0);
    }
    return Forgery.resealed(frame);
  }
}
