import static io.drpml.Communicator.ANY_SOURCE;
import static io.drpml.Communicator.ANY_TAG;

import io.drpml.Communicator;
import io.drpml.Job;
import io.drpml.MessageBuffer;
import java.math.BigInteger;
import java.util.stream.LongStream;

/**
 * Rank 0 hands ranges to whichever worker is free, and they count the primes in them: {@code
 * bin/drpml run -n 4 examples/Workers.java 100000}.
 */
public final class Workers {
  private static final int RANGE = 5_000;
  private static final int WORK = 0;
  private static final int STOP = 1;

  private Workers() {}

  public static void main(String[] args) {
    long limit = args.length > 0 ? Long.parseLong(args[0]) : 100_000;
    try (Job job = Job.join()) {
      Communicator world = job.world();
      if (world.size() == 1) {
        System.out.println(countPrimes(0, limit) + " primes below " + limit);
      } else if (world.rank() == 0) {
        System.out.println(handOut(world, limit) + " primes below " + limit);
      } else {
        work(world);
      }
    }
  }

  private static long handOut(Communicator world, long limit) {
    long primes = 0;
    long[] count = new long[1];
    int working = world.size() - 1;
    for (long from = 0; working > 0; from += RANGE) {
      int worker = world.recv(MessageBuffer.of(count), ANY_SOURCE, WORK).source();
      primes += count[0];
      if (from < limit) {
        world.send(
            MessageBuffer.of(new long[] {from, Math.min(limit, from + RANGE)}), worker, WORK);
      } else {
        world.send(MessageBuffer.empty(), worker, STOP);
        working--;
      }
    }
    return primes;
  }

  private static void work(Communicator world) {
    long[] count = {0};
    long[] range = new long[2];
    while (true) {
      world.send(MessageBuffer.of(count), 0, WORK);
      if (world.recv(MessageBuffer.of(range), 0, ANY_TAG).tag() == STOP) {
        return;
      }
      count[0] = countPrimes(range[0], range[1]);
    }
  }

  private static long countPrimes(long from, long to) {
    return LongStream.range(from, to)
        .filter(n -> BigInteger.valueOf(n).isProbablePrime(40))
        .count();
  }
}
