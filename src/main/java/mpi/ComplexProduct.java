package mpi;

import io.drpml.Primitive;
import io.drpml.Reduction;
import java.nio.ByteBuffer;

/** PROD on complex numbers, whose parts are floats or doubles. */
record ComplexProduct(Primitive part) implements Reduction {
  @Override
  public int elementBytes() {
    return 2 * part.bytes();
  }

  @Override
  public void combine(ByteBuffer left, ByteBuffer right) {
    for (int real = 0; real < right.limit(); real += elementBytes()) {
      int imaginary = real + part.bytes();
      double a = get(left, real);
      double b = get(left, imaginary);
      double c = get(right, real);
      double d = get(right, imaginary);
      put(right, real, a * c - b * d);
      put(right, imaginary, a * d + b * c);
    }
  }

  private double get(ByteBuffer buffer, int at) {
    return part == Primitive.FLOAT ? buffer.getFloat(at) : buffer.getDouble(at);
  }

  private void put(ByteBuffer buffer, int at, double value) {
    if (part == Primitive.FLOAT) {
      buffer.putFloat(at, (float) value);
    } else {
      buffer.putDouble(at, value);
    }
  }
}
