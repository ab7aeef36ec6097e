package io.drpml.engine;

import static io.drpml.TestData.buffer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.Communicator;
import io.drpml.Counter;
import io.drpml.Message;
import io.drpml.MessageBuffer;
import io.drpml.PersistentRequest;
import io.drpml.Request;
import io.drpml.RequestSet;
import io.drpml.SendMode;
import io.drpml.faultinject.sim.Simulation;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

class RefusalsTest {
  private final Simulation sim = Simulation.ofRanks(2).build();
  private final Communicator world = sim.world(0);

  @Test
  void everyWayToSendOrReceiveChecksItsRankAndItsBuffer() {
    List<BiConsumer<MessageBuffer, Integer>> calls =
        List.of(
            (buffer, rank) -> world.send(buffer, rank, 0),
            (buffer, rank) -> world.isend(buffer, rank, 0),
            (buffer, rank) -> world.sendInit(buffer, rank, 0, SendMode.STANDARD),
            (buffer, rank) -> world.sendRecv(buffer, rank, 0, buffer(1), 1, 0),
            (buffer, rank) -> world.sendRecv(buffer(1), 1, 0, buffer, rank, 0),
            (buffer, rank) -> world.recv(buffer, rank, 0),
            (buffer, rank) -> world.irecv(buffer, rank, 0),
            (buffer, rank) -> world.recvInit(buffer, rank, 0));
    net.openhft.chronicle.bytes.Bytes<?> bytes =
        net.openhft.chronicle.bytes.Bytes.allocateDirect(8);
    MessageBuffer released = MessageBuffer.of(bytes, 0, 8);
    PersistentRequest made = world.recvInit(released, 1, 0);
    bytes.releaseLast();

    for (BiConsumer<MessageBuffer, Integer> call : calls) {
      assertRefused(() -> call.accept(buffer(1), 2), "rank 2 is out of range");
      assertRefused(() -> call.accept(released, 1), "released");
    }
    assertRefused(made::start, "released");
    assertRefused(() -> world.iprobe(2, 0), "rank 2 is out of range");
    assertRefused(() -> world.jobRank(2), "rank 2 is out of range");
    assertThat(sim.counters(0).get(Counter.MESSAGES_SENT)).isZero();
  }

  @Test
  void aNewCommunicatorNeedsSoundMembers() {
    assertRefused(() -> world.split(-2, 0), "color -2");
    assertRefused(() -> world.subgroup(new int[] {0, 2}, 0), "member rank 2");
    assertRefused(() -> world.subgroup(new int[] {0, 0}, 0), "repeat");
    assertRefused(() -> world.subgroup(new int[] {1}, 0), "lacks the caller");
  }

  @Test
  void oneBufferIsAttachedAtATimeAndMayBeFilledExactly() {
    assertRefused(world::detachBuffer, "No buffer");
    assertRefused(() -> world.attachBuffer(-1), "out of range");
    assertRefused(() -> world.attachBuffer(Integer.MAX_VALUE), "out of range");
    world.attachBuffer(0);
    assertRefused(() -> world.attachBuffer(1), "attached already");
    world.detachBuffer();

    world.attachBuffer(10 + Communicator.BUFFERED_OVERHEAD_BYTES);
    world.bsend(buffer(10), 1, 0);
    assertThat(sim.counters(0).get(Counter.MESSAGES_SENT)).isEqualTo(1);
  }

  @Test
  void aClosedRankRefusesEveryCall() {
    sim.world(1).send(buffer(1), 0, 0);
    Message claimed = world.mprobe(1, 0);
    assertRefused(
        () -> claimed.recv(MessageBuffer.of(ByteBuffer.allocate(1).asReadOnlyBuffer())),
        "read-only");
    sim.close(0);

    for (Runnable call : callsOn(claimed)) {
      assertRefused(call, "The job is closed.");
    }
    sim.assertNothingRetained();
  }

  @Test
  void aBreakdownEndsWhatIsPendingAndRefusesEveryCall() {
    sim.world(1).send(buffer(1), 0, 0);
    Message claimed = world.mprobe(1, 0);
    Request pending = world.irecv(buffer(1), 1, 0);
    RequestSet set = world.requestSet(List.of(pending));
    assertThat(pending.hasEnded()).isFalse();

    sim.engine(0).onBreakdown(new Error("planted"));

    assertThat(pending.hasEnded()).isTrue();
    assertThat(set.testAny()).containsSame(pending);
    assertRefused(pending::await, "planted");
    assertRefused(sim.engine(0)::checkNothingLost, "planted");
    callsOn(claimed).forEach(call -> assertRefused(call, "planted"));
  }

  private List<Runnable> callsOn(Message claimed) {
    return List.of(
        () -> world.irecv(buffer(1), 1, 0),
        () -> world.iprobe(1, 0),
        () -> claimed.irecv(buffer(1)),
        world::flush,
        world.subgroup(new int[] {0}, 0)::barrier);
  }

  private static void assertRefused(Runnable call, String reason) {
    assertThatThrownBy(call::run).hasMessageContaining(reason);
  }
}
