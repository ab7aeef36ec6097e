import io.drpml.Communicator;
import io.drpml.Job;
import io.drpml.MessageBuffer;
import io.drpml.faultinject.FaultPlan;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * What a plan that never fires costs, from short runs with and without it in turn: {@code bin/drpml
 * run -n 2 InjectorCost.java PLAN}.
 */
public final class InjectorCost {
  private static final int PAIRS = 200;

  private InjectorCost() {}

  public static void main(String[] args) {
    FaultPlan idle = FaultPlan.parse(args[0]);
    try (Job job = Job.join()) {
      for (int bytes : new int[] {8, 1 << 10, 1 << 20}) {
        MessageBuffer buffer = MessageBuffer.of(ByteBuffer.allocateDirect(bytes));
        double[] ratios = new double[PAIRS];
        // The first round only warms up the compiler.
        for (int i = 0; i < 2 * PAIRS; i++) {
          ratios[i % PAIRS] = nanos(job, idle, buffer) / nanos(job, FaultPlan.NONE, buffer);
        }
        Arrays.sort(ratios);
        if (job.world().rank() == 0) {
          System.out.printf("%,9d B  %+.1f%%%n", bytes, 100 * (ratios[PAIRS / 2] - 1));
        }
      }
    }
  }

  private static double nanos(Job job, FaultPlan plan, MessageBuffer buffer) {
    Communicator world = job.world();
    job.setFaults(plan);
    world.barrier();
    long start = System.nanoTime();
    for (long i = 0; i < 10_000_000 / (buffer.bytes() + 20_000); i++) {
      world.broadcast(buffer, 0);
      world.broadcast(buffer, 1);
    }
    return (double) (System.nanoTime() - start);
  }
}
