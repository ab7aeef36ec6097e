package mpi;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;

/** A view of one complex number among doubles: the real part, then the imaginary. */
public final class DoubleComplex {
  private final DoubleBuffer buffer;
  private final int start;

  private DoubleComplex(DoubleBuffer buffer, int index) {
    this.buffer = buffer;
    start = Errors.startOf(0, index, 2);
  }

  public static DoubleComplex get(DoubleBuffer buffer) {
    return get(buffer, 0);
  }

  public static DoubleComplex get(DoubleBuffer buffer, int index) {
    return new DoubleComplex(buffer, index);
  }

  public static DoubleComplex get(double[] array) {
    return get(array, 0);
  }

  public static DoubleComplex get(double[] array, int index) {
    return get(DoubleBuffer.wrap(array), index);
  }

  public static DoubleComplex get(ByteBuffer buffer) {
    return get(buffer, 0);
  }

  public static DoubleComplex get(ByteBuffer buffer, int index) {
    return get(buffer.asDoubleBuffer(), index);
  }

  public double getReal() {
    return buffer.get(start);
  }

  public double getImag() {
    return buffer.get(start + 1);
  }

  public void putReal(double real) {
    buffer.put(start, real);
  }

  public void putImag(double imag) {
    buffer.put(start + 1, imag);
  }

  /** The buffer from this number on. */
  public DoubleBuffer getBuffer() {
    return start == 0 ? buffer : MPI.slice(buffer, start);
  }
}
