package io.drpml;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.drpml.engine.Engine;
import io.drpml.engine.Hosts;
import io.drpml.faultinject.sim.Simulation;
import io.drpml.faultinject.sim.VirtualTransports;
import io.drpml.transport.Rail;
import io.drpml.transport.Transport;
import io.drpml.wire.Identity;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts bytes, which unlike time do not depend on the machine's load. */
class AllocationTest {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /** A request and a status. */
  private static final int TWO_SMALL_OBJECTS = 112;

  /**
   * The JDK's selector allocates a little for each sleep, and the liveness sweep ten times a
   * second.
   */
  private static final int BACKGROUND_BYTES = 256 << 10;

  @ParameterizedTest
  @CsvSource({"gm, 8", "gm, 20000", "tcp, 8", "tcp, 20000"})
  void aSmallMessageCostsAtMostTwoSmallObjects(String transport, int length) throws Exception {
    int rounds = 20_000;
    measure(
        transport,
        length,
        rounds,
        (bytes, fragments) -> assertThat(bytes).isLessThan(2L * rounds * TWO_SMALL_OBJECTS));
  }

  @ParameterizedTest
  @ValueSource(strings = {"gm", "tcp"})
  void aFrameCostsNothing(String transport) throws Exception {
    measure(
        transport,
        1 << 20,
        200,
        (bytes, fragments) -> {
          assertThat(fragments).isGreaterThan(100_000);
          assertThat(bytes).isLessThan(BACKGROUND_BYTES);
        });
  }

  @Test
  void aNewPeerTakesUnderFourKibibytesAndAStrangerNextToNothing() {
    int peers = 500;
    Simulation sim = Simulation.ofRanks(1 + peers).build();
    sim.world(0).irecv(MessageBuffer.empty(), 0, 0).cancel();

    long before = THREADS.getCurrentThreadAllocatedBytes();
    for (int peer = 1; peer <= peers; peer++) {
      sim.world(0).irecv(MessageBuffer.empty(), peer, 0).cancel();
    }
    assertThat((THREADS.getCurrentThreadAllocatedBytes() - before) / peers).isLessThan(4096);

    assertThat(bytesToJoin(60_000) - bytesToJoin(2)).isLessThan(60_000 * 8);
  }

  private static long bytesToJoin(int size) {
    Transport transport = new VirtualTransports().next();

    long before = THREADS.getCurrentThreadAllocatedBytes();
    assertThat(
            new Engine(
                    new Identity(1, 0, size),
                    Settings.defaults(),
                    List.of(new Rail("sim", 0, transport)),
                    Hosts.UNKNOWN,
                    null)
                .size())
        .isEqualTo(size);
    return THREADS.getCurrentThreadAllocatedBytes() - before;
  }

  /**
   * Three ranks pass messages round a ring, and so each hears from two: data from one, ACKs from
   * the other.
   */
  private static void measure(
      String transport, int length, int rounds, BiConsumer<Long, Long> check) throws Exception {
    Settings settings =
        Settings.defaults()
            .with(Setting.TRANSPORT, transport)
            .with(Setting.FRAGMENT_BYTES, "1400")
            .with(Setting.PROGRESS, "manual");
    LocalJobs.run(
        3,
        settings,
        job -> {
          MessageBuffer out = MessageBuffer.of(ByteBuffer.allocateDirect(length));
          MessageBuffer in = MessageBuffer.of(new byte[length]);
          ring(job.world(), out, in, rounds / 4);
          long fragmentsBefore = job.counters().get(Counter.FRAGMENTS_SENT);
          long before = THREADS.getCurrentThreadAllocatedBytes();
          ring(job.world(), out, in, rounds);
          long bytes = THREADS.getCurrentThreadAllocatedBytes() - before;

          check.accept(bytes, job.counters().get(Counter.FRAGMENTS_SENT) - fragmentsBefore);
        });
  }

  private static void ring(Communicator world, MessageBuffer out, MessageBuffer in, int rounds) {
    for (int i = 0; i < rounds; i++) {
      world.sendRecv(out, (world.rank() + 1) % 3, 0, in, (world.rank() + 2) % 3, 0);
    }
  }
}
