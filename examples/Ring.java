import io.drpml.Communicator;
import io.drpml.Job;
import io.drpml.MessageBuffer;

/** Passes a sum round a ring: {@code bin/drpml run -n 4 --faults "loss 20%" examples/Ring.java}. */
public final class Ring {
  private Ring() {}

  public static void main(String[] args) {
    try (Job job = Job.join()) {
      Communicator world = job.world();
      int next = (world.rank() + 1) % world.size();
      int previous = (world.rank() + world.size() - 1) % world.size();
      long[] sum = {0};

      if (world.rank() == 0) {
        world.send(MessageBuffer.of(sum), next, 0);
        world.recv(MessageBuffer.of(sum), previous, 0);
        System.out.println("The ranks add up to " + sum[0]);
      } else {
        world.recv(MessageBuffer.of(sum), previous, 0);
        sum[0] += world.rank();
        world.send(MessageBuffer.of(sum), next, 0);
      }
    }
  }
}
