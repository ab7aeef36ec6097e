package mpi;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;

/** A view of one complex number among floats: the real part, then the imaginary. */
public final class FloatComplex {
  private final FloatBuffer buffer;
  private final int start;

  private FloatComplex(FloatBuffer buffer, int index) {
    this.buffer = buffer;
    start = Errors.startOf(0, index, 2);
  }

  public static FloatComplex get(FloatBuffer buffer) {
    return get(buffer, 0);
  }

  public static FloatComplex get(FloatBuffer buffer, int index) {
    return new FloatComplex(buffer, index);
  }

  public static FloatComplex get(float[] array) {
    return get(array, 0);
  }

  public static FloatComplex get(float[] array, int index) {
    return get(FloatBuffer.wrap(array), index);
  }

  public static FloatComplex get(ByteBuffer buffer) {
    return get(buffer, 0);
  }

  public static FloatComplex get(ByteBuffer buffer, int index) {
    return get(buffer.asFloatBuffer(), index);
  }

  public float getReal() {
    return buffer.get(start);
  }

  public float getImag() {
    return buffer.get(start + 1);
  }

  public void putReal(float real) {
    buffer.put(start, real);
  }

  public void putImag(float imag) {
    buffer.put(start + 1, imag);
  }

  /** The buffer from this number on. */
  public FloatBuffer getBuffer() {
    return start == 0 ? buffer : MPI.slice(buffer, start);
  }
}
