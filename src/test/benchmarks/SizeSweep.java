import io.drpml.Communicator;
import io.drpml.Job;
import io.drpml.MessageBuffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * One-way time from 1 B to 64 MiB, at each power of two or threshold and a byte above it, to show
 * any cliff at a threshold: {@code bin/drpml run -n 2 SizeSweep.java}.
 */
public final class SizeSweep {
  private static final int MAX_POWER = 26;

  /** The largest messages that fit each, on GM at MTU 1500. */
  private static final int ONE_FRAGMENT = 1388;

  private static final int ONE_VFRAG = 90_092;

  private SizeSweep() {}

  public static void main(String[] args) {
    int largest = (1 << MAX_POWER) + 1;
    MessageBuffer direct = MessageBuffer.of(ByteBuffer.allocateDirect(largest));
    MessageBuffer heap = MessageBuffer.of(new byte[largest]);
    try (Job job = Job.join()) {
      Communicator world = job.world();
      // The first sweep only warms up the compiler.
      for (int sweep = 0; sweep < 2; sweep++) {
        for (int bytes : sizes()) {
          double directMicros = medianMicros(world, direct.slice(0, bytes));
          double heapMicros = medianMicros(world, heap.slice(0, bytes));
          if (sweep == 1 && world.rank() == 0) {
            System.out.printf(
                "%,11d B  direct %,10.1f us  heap %,10.1f us%n", bytes, directMicros, heapMicros);
          }
        }
      }
    }
  }

  private static int[] sizes() {
    return IntStream.concat(
            IntStream.rangeClosed(0, MAX_POWER).map(power -> 1 << power),
            IntStream.of(ONE_FRAGMENT, ONE_VFRAG))
        .flatMap(bytes -> IntStream.of(bytes, bytes + 1))
        .distinct()
        .sorted()
        .toArray();
  }

  private static double medianMicros(Communicator world, MessageBuffer buffer) {
    long[] nanos = new long[(int) Math.max(5, (100 << 20) / (buffer.bytes() + 20_000))];
    for (int i = 0; i < nanos.length; i++) {
      long start = System.nanoTime();
      if (world.rank() == 0) {
        world.send(buffer, 1, 0);
        world.recv(buffer, 1, 0);
      } else {
        world.recv(buffer, 0, 0);
        world.send(buffer, 0, 0);
      }
      nanos[i] = System.nanoTime() - start;
    }
    Arrays.sort(nanos);
    return (double) nanos[nanos.length / 2] / 2e3;
  }
}
