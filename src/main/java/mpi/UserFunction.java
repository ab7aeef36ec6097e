package mpi;

import io.drpml.MessageBuffer;
import io.drpml.Primitive;
import java.nio.ByteBuffer;

/**
 * A program's own reduction. Override one of the two methods, to replace each item of the second
 * argument by its combination with that of the first, which comes from lower ranks.
 */
public abstract class UserFunction {
  /** The vectors are arrays of the primitive that the datatype was built from. */
  public void call(Object inVec, Object inOutVec, int count, Datatype datatype) {
    throw Errors.of(MPI.ERR_OP, "op's %s overrides neither call method", getClass().getName());
  }

  /** The buffers have the machine's byte order. Unless overridden, this calls the array form. */
  public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) {
    Primitive base = datatype.map().base();
    Object inOutVec = toArray(inOut, base);
    call(toArray(in, base), inOutVec, count, datatype);
    MessageBuffer.ofAll(inOutVec).pack(0, inOut, 0, inOut.limit() / base.bytes() * base.bytes());
  }

  private static Object toArray(ByteBuffer buffer, Primitive base) {
    int length = buffer.limit() / base.bytes();
    Object array =
        switch (base) {
          case BOOLEAN -> new boolean[length];
          case BYTE -> new byte[length];
          case CHAR -> new char[length];
          case SHORT -> new short[length];
          case INT -> new int[length];
          case LONG -> new long[length];
          case FLOAT -> new float[length];
          case DOUBLE -> new double[length];
        };
    MessageBuffer.ofAll(array).unpack(0, buffer, 0, length * base.bytes());
    return array;
  }
}
