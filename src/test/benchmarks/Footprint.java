import com.google.errorprone.annotations.FormatMethod;
import io.drpml.Communicator;
import io.drpml.Job;
import io.drpml.MessageBuffer;
import io.drpml.faultinject.sim.Simulation;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import net.openhft.chronicle.bytes.BytesStore;

/**
 * The processor time of a rank that waits, the memory of an idle peer, and what a 5 GiB message
 * takes beyond its buffers: {@code bin/drpml run -n 2 Footprint.java}. Needs Linux and 11 GiB.
 */
public final class Footprint {
  private static final long BYTES = 5L << 30;
  private static final Duration WAIT = Duration.ofSeconds(10);

  private Footprint() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    try (Job job = Job.join()) {
      waitIdly(job.world());
      sendHugeMessage(job.world());
      if (job.world().rank() == 0) {
        weighIdlePeers();
      }
    }
  }

  private static void waitIdly(Communicator world) throws InterruptedException {
    world.barrier();
    Duration before = processorTime();
    if (world.rank() == 0) {
      Thread.sleep(WAIT.toMillis());
    }
    world.barrier();
    say(
        "rank %d, %s: %.1f%% of a core",
        world.rank(),
        world.rank() == 0 ? "asleep" : "in a barrier",
        100.0 * (double) processorTime().minus(before).toMillis() / (double) WAIT.toMillis());
  }

  private static void sendHugeMessage(Communicator world) throws IOException {
    BytesStore<?, Void> memory = BytesStore.nativeStoreWithFixedCapacity(BYTES);
    for (long at = 0; at < BYTES; at += Long.BYTES) {
      memory.writeLong(at, world.rank() == 0 ? at : -1);
    }
    world.barrier();
    long before = peakResidentMebibytes();
    long start = System.nanoTime();
    if (world.rank() == 0) {
      world.send(MessageBuffer.of(memory, 0, BYTES), 1, 0);
    } else {
      world.recv(MessageBuffer.of(memory, 0, BYTES), 0, 0);
    }
    double rate = BYTES * 1e3 / (double) (System.nanoTime() - start);
    long grown = peakResidentMebibytes() - before;
    long wrong = 0;
    for (long at = 0; at < BYTES; at += Long.BYTES) {
      wrong += memory.readLong(at) == at ? 0 : 1;
    }
    say(
        "rank %d: 5 GiB at %.0f MB/s, %d words wrong, peak resident memory up by %d MiB",
        world.rank(), rate, wrong, grown);
    memory.releaseLast();
  }

  /** Simulated ranks exchange messages with their neighbours, and then with all the rest. */
  private static void weighIdlePeers() {
    int ranks = 64;
    Simulation sim = Simulation.ofRanks(ranks).build();
    long withOnePeer = heapAfterTraffic(sim, ranks, 1, 1);
    long withAll = heapAfterTraffic(sim, ranks, 2, ranks / 2);
    System.out.printf(
        "a peer that was busy and is idle: %d bytes%n",
        (withAll - withOnePeer) / (ranks * (ranks - 3L)));
  }

  private static long heapAfterTraffic(
      Simulation sim, int ranks, int fromDistance, int toDistance) {
    for (int distance = fromDistance; distance <= toDistance; distance++) {
      for (int rank = 0; rank < ranks; rank++) {
        sim.transfer(rank, (rank + distance) % ranks, new byte[100_000]);
      }
    }
    sim.runFor(Duration.ofSeconds(1));
    System.gc();
    long used = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    sim.assertNothingRetained();
    return used;
  }

  /** In one write, since both ranks print at once. */
  @FormatMethod
  private static void say(String pattern, Object... values) {
    System.out.println(String.format(pattern, values));
  }

  private static Duration processorTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }

  private static long peakResidentMebibytes() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith("VmHWM"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) >> 10)
        .sum();
  }
}
