import java.util.Arrays;
import java.util.Locale;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;

/**
 * Heat spreading over a square plate, in package {@code mpi}: {@code bin/drpml run -n 4 --faults
 * "loss 10% corrupt 5%" examples/Stencil.java}.
 *
 * <p>Each rank has a strip of columns, and swaps its edges with its neighbours at every step. The
 * first temperatures are a sine wave, which keeps its shape and fades at a known rate.
 */
public final class Stencil {
  private static final int SIDE = 96;
  private static final int STEPS = 200;
  private static final double ANGLE = Math.PI / (SIDE + 1);

  private final Intracomm world = MPI.COMM_WORLD;
  private final int rank = world.getRank();
  private final int first = SIDE * rank / world.getSize();
  private final int columns = SIDE * (rank + 1) / world.getSize() - first;

  /** The strip is stored row by row, inside a border of one cell. */
  private final int width = columns + 2;

  private final Datatype column = Datatype.createVector(SIDE, 1, width, MPI.DOUBLE);
  private double[] cells = new double[(SIDE + 2) * width];
  private double[] next = new double[cells.length];

  private Stencil() {
    if (world.getSize() > SIDE) {
      throw new IllegalArgumentException("The plate has columns for " + SIDE + " ranks at most.");
    }
    column.commit();
    Arrays.setAll(cells, this::wave);
  }

  public static void main(String[] args) {
    MPI.Init(args);
    Stencil plate = new Stencil();
    for (int step = 0; step < STEPS; step++) {
      plate.swapEdges();
      plate.relax();
    }
    plate.check();
    MPI.Finalize();
  }

  private void swapEdges() {
    int left = rank == 0 ? MPI.PROC_NULL : rank - 1;
    int right = rank == world.getSize() - 1 ? MPI.PROC_NULL : rank + 1;
    Request.waitAll(
        new Request[] {
          world.iRecv(MPI.slice(cells, width), 1, column, left, 0),
          world.iRecv(MPI.slice(cells, width + columns + 1), 1, column, right, 0),
          world.iSend(MPI.slice(cells, width + 1), 1, column, left, 0),
          world.iSend(MPI.slice(cells, width + columns), 1, column, right, 0)
        });
  }

  private void relax() {
    for (int row = 1; row <= SIDE; row++) {
      for (int i = row * width + 1; i <= row * width + columns; i++) {
        next[i] = (cells[i - 1] + cells[i + 1] + cells[i - width] + cells[i + width]) / 4;
      }
    }
    double[] former = cells;
    cells = next;
    next = former;
  }

  private void check() {
    double faded = StrictMath.pow(StrictMath.cos(ANGLE), STEPS);
    double[] heat = {0};
    double[] error = {0};
    long[] bits = {0};
    for (int i = 0; i < cells.length; i++) {
      if (isInside(i)) {
        heat[0] += cells[i];
        error[0] = Math.max(error[0], Math.abs(cells[i] - faded * wave(i)));
        bits[0] = 31 * bits[0] + Double.doubleToLongBits(cells[i]);
      }
    }
    world.allReduce(heat, 1, MPI.DOUBLE, MPI.SUM);
    world.allReduce(error, 1, MPI.DOUBLE, MPI.MAX);
    world.allReduce(bits, 1, MPI.LONG, MPI.SUM);
    if (!(error[0] < 1e-12)) {
      throw new AssertionError("A cell is off by " + error[0]);
    }
    if (rank == 0) {
      System.out.printf(
          Locale.ROOT, "Heat %s, largest error %.1e, digest %016x%n", heat[0], error[0], bits[0]);
    }
  }

  private double wave(int i) {
    int row = i / width;
    return isInside(i)
        ? StrictMath.sin(row * ANGLE) * StrictMath.sin((first + i % width) * ANGLE)
        : 0;
  }

  private boolean isInside(int i) {
    return i / width >= 1 && i / width <= SIDE && i % width >= 1 && i % width <= columns;
  }
}
