import static io.drpml.Communicator.ANY_SOURCE;
import static io.drpml.Communicator.ANY_TAG;

import io.drpml.Communicator;
import io.drpml.Job;
import io.drpml.MessageBuffer;
import io.drpml.Setting;
import io.drpml.Settings;
import java.util.function.IntConsumer;

/** The time of a match beside unrelated entries: {@code bin/drpml run -n 1 MatchingCost.java}. */
public final class MatchingCost {
  private static final int BATCH = 100;
  private static final int UNRELATED_TAGS = 1000;
  private static final MessageBuffer NOTHING = MessageBuffer.empty();

  private MatchingCost() {}

  public static void main(String[] args) {
    // With room for all, so that the messages timed are eager in both cases.
    try (Job job = Job.join(Settings.defaults().with(Setting.CREDIT_BYTES, "1GiB"))) {
      Communicator world = job.world();
      Communicator other = world.duplicate();
      int queued = 0;
      for (int entries : new int[] {10, 1_000_000}) {
        // Each is both a posted receive and an unexpected message, under a tag of its own.
        for (; queued < entries; queued++) {
          other.irecv(NOTHING, queued % 2 == 0 ? 0 : ANY_SOURCE, UNRELATED_TAGS + 2 * queued);
          other.isend(NOTHING, 0, UNRELATED_TAGS + 2 * queued + 1);
        }
        System.out.printf(
            "%,d unrelated: ns for a message sent and received exactly %.0f, from any source %.0f,"
                + " with both wildcards %.0f%n",
            entries,
            nanosEach(other, tag -> other.recv(NOTHING, 0, tag)),
            nanosEach(other, tag -> other.recv(NOTHING, ANY_SOURCE, tag)),
            nanosEach(world, tag -> world.recv(NOTHING, ANY_SOURCE, ANY_TAG)));
      }
    }
  }

  /** The first receive of a batch is posted before its message comes, and the rest after. */
  private static double nanosEach(Communicator communicator, IntConsumer receive) {
    double best = Double.MAX_VALUE;
    for (int trial = 0; trial < 10; trial++) {
      long start = System.nanoTime();
      for (int batch = 0; batch < 5000; batch++) {
        for (int tag = 0; tag < BATCH; tag++) {
          communicator.isend(NOTHING, 0, tag);
        }
        for (int tag = 0; tag < BATCH; tag++) {
          receive.accept(tag);
        }
      }
      best = Math.min(best, (System.nanoTime() - start) / (5000.0 * BATCH));
    }
    return best;
  }
}
