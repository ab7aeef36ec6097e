package mpi;

import io.drpml.Primitive;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * The sequence of primitives in a datatype, without their places: runs of other signatures, or with
 * no runs a single primitive.
 */
final class Signature {
  final long bytes;
  private final long elements;
  private final List<Run> runs;

  record Run(long count, Signature of) {}

  Signature(Primitive primitive) {
    bytes = primitive.bytes();
    elements = 1;
    runs = List.of();
  }

  Signature(List<Run> runs) {
    this.runs = runs;
    bytes = runs.stream().mapToLong(run -> run.count() * run.of().bytes).sum();
    elements = runs.stream().mapToLong(run -> run.count() * run.of().elements).sum();
  }

  /** The primitives in so many bytes of copies of this, or {@code MPI.UNDEFINED} if one is cut. */
  long elementsIn(long length) {
    return convert(length, signature -> signature.bytes, signature -> signature.elements);
  }

  /** The bytes of the first so many primitives of copies of this. */
  long bytesOf(long count) {
    return convert(count, signature -> signature.elements, signature -> signature.bytes);
  }

  private long convert(long amount, ToLongFunction<Signature> from, ToLongFunction<Signature> to) {
    if (bytes == 0) {
      return 0;
    }
    long done = amount / from.applyAsLong(this) * to.applyAsLong(this);
    long left = amount % from.applyAsLong(this);
    for (Run run : runs) {
      long taken = Math.min(left, run.count() * from.applyAsLong(run.of()));
      long part = taken == 0 ? 0 : run.of().convert(taken, from, to);
      if (part == MPI.UNDEFINED) {
        return part;
      }
      done += part;
      left -= taken;
    }
    return left == 0 ? done : MPI.UNDEFINED;
  }
}
