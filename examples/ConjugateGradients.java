import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;
import mpi.Intracomm;
import mpi.MPI;

/**
 * Solves Poisson's equation on a square grid, in package {@code mpi}: {@code bin/drpml run -n 4
 * --faults "loss 10% corrupt 5%" examples/ConjugateGradients.java}.
 *
 * <p>Each rank has a run of the unknowns. The right-hand side is made from a known solution, which
 * the solver has to find again. One changed bit in any message would change the digest.
 */
public final class ConjugateGradients {
  private static final int SIDE = 48;
  private static final int UNKNOWNS = SIDE * SIDE;

  private final Intracomm world = MPI.COMM_WORLD;
  private final int ranks = world.getSize();
  private final int[] starts =
      IntStream.rangeClosed(0, ranks).map(r -> UNKNOWNS * r / ranks).toArray();
  private final int[] counts =
      IntStream.range(0, ranks).map(r -> starts[r + 1] - starts[r]).toArray();
  private final int first = starts[world.getRank()];
  private final int count = counts[world.getRank()];

  private ConjugateGradients() {}

  public static void main(String[] args) {
    MPI.Init(args);
    new ConjugateGradients().solve();
    MPI.Finalize();
  }

  private void solve() {
    double[] x = new double[count];
    double[] residual =
        timesMatrix(
            IntStream.range(first, first + count).mapToDouble(ConjugateGradients::known).toArray());
    double[] direction = residual.clone();
    double norm = dot(residual, residual);
    int steps = 0;
    for (; norm > 1e-22 && steps < UNKNOWNS; steps++) {
      double[] image = timesMatrix(direction);
      double length = norm / dot(direction, image);
      Arrays.setAll(x, i -> x[i] + length * direction[i]);
      Arrays.setAll(residual, i -> residual[i] - length * image[i]);
      double nextNorm = dot(residual, residual);
      double kept = nextNorm / norm;
      Arrays.setAll(direction, i -> residual[i] + kept * direction[i]);
      norm = nextNorm;
    }
    check(gathered(x), steps);
  }

  private void check(double[] x, int steps) {
    double error =
        IntStream.range(0, UNKNOWNS)
            .mapToDouble(i -> Math.abs(x[i] - known(i)))
            .max()
            .orElseThrow();
    if (!(error < 1e-8)) {
      throw new AssertionError("An unknown is off by " + error);
    }
    if (world.getRank() == 0) {
      System.out.printf(
          Locale.ROOT,
          "Solved in %d steps, largest error %.1e, digest %08x%n",
          steps,
          error,
          Arrays.hashCode(x));
    }
  }

  /** This rank's part of the five-point Laplacian times a vector. */
  private double[] timesMatrix(double[] part) {
    double[] v = gathered(part);
    return IntStream.range(first, first + count)
        .mapToDouble(
            i ->
                4 * v[i]
                    - (i % SIDE > 0 ? v[i - 1] : 0)
                    - (i % SIDE < SIDE - 1 ? v[i + 1] : 0)
                    - (i >= SIDE ? v[i - SIDE] : 0)
                    - (i + SIDE < UNKNOWNS ? v[i + SIDE] : 0))
        .toArray();
  }

  private double[] gathered(double[] part) {
    double[] whole = new double[UNKNOWNS];
    world.allGatherv(part, count, MPI.DOUBLE, whole, counts, starts, MPI.DOUBLE);
    return whole;
  }

  private double dot(double[] a, double[] b) {
    double[] sum = {0};
    for (int i = 0; i < count; i++) {
      sum[0] += a[i] * b[i];
    }
    world.allReduce(sum, 1, MPI.DOUBLE, MPI.SUM);
    return sum[0];
  }

  private static double known(int i) {
    return StrictMath.sin(0.37 * i) + 1;
  }
}
