// Run on two ranks, while something breaks and mends their link: src/test/cluster/outages

import io.drpml.Communicator;
import io.drpml.Job;
import io.drpml.MessageBuffer;
import io.drpml.PeerFailedException;

/** Rank 0 plays ping-pong, and prints the wall time at which each pause of over 15 ms ended. */
public final class Outage {
  private static final int NOTABLE_MILLIS = 15;

  private Outage() {}

  public static void main(String[] arguments) {
    MessageBuffer ball = MessageBuffer.of(new byte[20_000]);
    try (Job job = Job.join()) {
      Communicator world = job.world();
      int other = 1 - world.rank();
      for (long before = 0; ; ) {
        world.sendRecv(ball, other, 0, MessageBuffer.of(new byte[20_000]), other, 0);
        long now = System.currentTimeMillis();
        if (world.rank() == 0 && now - before > NOTABLE_MILLIS) {
          System.out.println("resumed " + now + " after " + (now - before));
        }
        before = now;
      }
    } catch (PeerFailedException e) {
      System.out.println("lost " + System.currentTimeMillis());
    }
  }
}
