package mpi;

import io.drpml.Primitive;
import io.drpml.Reduction;
import java.nio.ByteBuffer;

/** MINLOC and MAXLOC, on values that are each followed by an int. A tie goes to the lower index. */
record Extremum(Primitive value, boolean greatest) implements Reduction {
  @Override
  public int elementBytes() {
    return value.bytes() + Integer.BYTES;
  }

  @Override
  public void combine(ByteBuffer left, ByteBuffer right) {
    for (int at = 0; at < right.limit(); at += elementBytes()) {
      int order = compare(left, right, at);
      int index = at + value.bytes();
      if (order == 0 ? left.getInt(index) < right.getInt(index) : (order > 0) == greatest) {
        right.put(at, left, at, elementBytes());
      }
    }
  }

  /** Adding zero makes the two zeros equal. */
  private int compare(ByteBuffer left, ByteBuffer right, int at) {
    return switch (value) {
      case SHORT -> Short.compare(left.getShort(at), right.getShort(at));
      case INT -> Integer.compare(left.getInt(at), right.getInt(at));
      case LONG -> Long.compare(left.getLong(at), right.getLong(at));
      case FLOAT -> Float.compare(left.getFloat(at) + 0f, right.getFloat(at) + 0f);
      default -> Double.compare(left.getDouble(at) + 0d, right.getDouble(at) + 0d);
    };
  }
}
