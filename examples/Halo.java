import io.drpml.Communicator;
import io.drpml.Job;
import io.drpml.MessageBuffer;
import io.drpml.Request;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/**
 * Heat spreads along a ring of cells, a stretch of it on each rank. The result is the same to the
 * last bit under any faults: {@code bin/drpml run -n 4 --faults "loss 5% corrupt 1%"
 * examples/Halo.java}.
 */
public final class Halo {
  private static final int CELLS = 8;
  private static final int STEPS = 200;
  private static final int LEFTWARD = 0;
  private static final int RIGHTWARD = 1;
  private static final int RESULT = 2;

  private Halo() {}

  public static void main(String[] args) {
    try (Job job = Job.join()) {
      Communicator world = job.world();
      // The first and last elements are the halo: copies of the neighbours' edge cells.
      double[] cells = new double[CELLS + 2];
      cells[1] = world.rank() == 0 ? 1000 : 0;
      for (int step = 0; step < STEPS; step++) {
        cells = step(world, cells);
      }
      report(world, Arrays.stream(cells, 1, CELLS + 1).sum());
    }
  }

  private static double[] step(Communicator world, double[] cells) {
    int left = (world.rank() + world.size() - 1) % world.size();
    int right = (world.rank() + 1) % world.size();
    List<Request> exchange =
        List.of(
            world.irecv(cell(cells, 0), left, RIGHTWARD),
            world.irecv(cell(cells, CELLS + 1), right, LEFTWARD),
            world.isend(cell(cells, 1), left, LEFTWARD),
            world.isend(cell(cells, CELLS), right, RIGHTWARD));

    // The interior needs no halo. ACKs and resends go on while it is computed.
    double[] next = new double[cells.length];
    for (int i = 2; i < CELLS; i++) {
      next[i] = smoothed(cells, i);
    }

    exchange.forEach(request -> request.await(Duration.ofSeconds(30)));
    next[1] = smoothed(cells, 1);
    next[CELLS] = smoothed(cells, CELLS);
    return next;
  }

  private static double smoothed(double[] cells, int i) {
    return (cells[i - 1] + 2 * cells[i] + cells[i + 1]) / 4;
  }

  private static MessageBuffer cell(double[] cells, int index) {
    return MessageBuffer.of(cells).slice((long) index * Double.BYTES, Double.BYTES);
  }

  private static void report(Communicator world, double ownHeat) {
    world.send(MessageBuffer.of(new double[] {ownHeat}), 0, RESULT);
    if (world.rank() == 0) {
      double[] heat = new double[world.size()];
      for (int rank = 0; rank < world.size(); rank++) {
        world.recv(cell(heat, rank), rank, RESULT);
      }
      System.out.println("Heat by rank: " + Arrays.toString(heat));
    }
  }
}
