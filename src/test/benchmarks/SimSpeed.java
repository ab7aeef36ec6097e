import io.drpml.Communicator;
import io.drpml.MessageBuffer;
import io.drpml.Request;
import io.drpml.faultinject.program.RankProgram;
import io.drpml.faultinject.program.SimulatedJob;
import io.drpml.faultinject.scenario.Generator;
import io.drpml.faultinject.sim.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;

/**
 * The simulator's speed: {@code bin/drpml run -n 1 SimSpeed.java frames}, or {@code seeds}, or
 * {@code alltoall}, {@code ring} or {@code barrier} and a number of ranks.
 */
public final class SimSpeed {
  private static final int ROUNDS = 5;

  private SimSpeed() {}

  public static void main(String[] args) throws IOException {
    switch (args[0]) {
      case "frames" -> {
        repeat("frames, clean", () -> stream(""));
        repeat("frames, loss 5%", () -> stream("loss 5%"));
      }
      case "seeds" ->
          repeat(
              "seeds",
              () ->
                  LongStream.rangeClosed(1, 500)
                      .filter(seed -> !Generator.tryMessages(seed).failed())
                      .count());
      case "alltoall" -> scale(args, SimSpeed::allToAll);
      case "ring" -> scale(args, SimSpeed::ring);
      case "barrier" -> scale(args, Communicator::barrier);
      default -> throw new IllegalArgumentException("There is no benchmark " + args[0]);
    }
  }

  /** The first rounds warm up, and the best counts. */
  private static void repeat(String what, LongSupplier work) {
    double best = 0;
    for (int round = 0; round < ROUNDS; round++) {
      Duration start = cpuTime();
      long count = work.getAsLong();
      best = Math.max(best, count * 1e9 / cpuTime().minus(start).toNanos());
    }
    System.out.printf("%s: %,.0f a second of processor time%n", what, best);
  }

  private static long stream(String faults) {
    Simulation sim = Simulation.ofRanks(2).faults(faults).build();
    MessageBuffer data = MessageBuffer.of(new byte[1 << 20]);
    MessageBuffer into = MessageBuffer.of(new byte[1 << 20]);
    while (sim.frames() < 1_000_000) {
      Request receive = sim.world(1).irecv(into, 0, 0);
      sim.world(0).send(data, 1, 0);
      receive.await();
    }
    return sim.frames();
  }

  private static void scale(String[] args, RankProgram program) throws IOException {
    long startNanos = System.nanoTime();
    SimulatedJob job = new SimulatedJob(Simulation.ofRanks(Integer.parseInt(args[1])));
    job.run(program).assertSucceeded();
    System.out.printf(
        "%s of %s: %,d frames in %.1f s (%.1f s of processor time); %s%n",
        args[0],
        args[1],
        job.simulation().frames(),
        (System.nanoTime() - startNanos) / 1e9,
        cpuTime().toMillis() / 1e3,
        Files.readAllLines(Path.of("/proc/self/status")).stream()
            .filter(line -> line.startsWith("VmHWM"))
            .findFirst()
            .orElseThrow()
            .replaceAll("VmHWM:\\s*", "peak memory "));
  }

  private static void allToAll(Communicator world) {
    List<Request> requests = new ArrayList<>();
    for (int step = 1; step < world.size(); step++) {
      requests.add(
          world.irecv(
              MessageBuffer.of(new byte[1024]),
              (world.rank() + world.size() - step) % world.size(),
              0));
      requests.add(
          world.isend(MessageBuffer.of(new byte[1024]), (world.rank() + step) % world.size(), 0));
    }
    world.requestSet(requests).awaitAll();
  }

  private static void ring(Communicator world) {
    MessageBuffer token = MessageBuffer.of(new long[1]);
    if (world.rank() > 0) {
      world.recv(token, world.rank() - 1, 0);
    }
    world.send(token, (world.rank() + 1) % world.size(), 0);
    if (world.rank() == 0) {
      world.recv(token, world.size() - 1, 0);
    }
  }

  private static Duration cpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
