package mpi;

import com.google.common.math.LongMath;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A datatype that is declared as a class. A subclass adds its fields, each call giving the field's
 * offset, and has a {@link Data} subclass with their getters and setters. Fields follow each other
 * with no padding, unless {@link #setOffset} makes some.
 */
public abstract class Struct {
  private final List<Field> fields = new ArrayList<>();
  private int end;
  private @Nullable Datatype datatype;
  private int extent;

  private record Field(Datatype type, int offset, int length) {}

  /** A new view, which this class then places in a buffer. */
  protected abstract Data newData();

  /** The committed datatype. No field can be added after this or {@code getData} is called. */
  public final synchronized Datatype getType() {
    if (datatype == null) {
      datatype =
          Datatype.createStruct(
              fields.stream().mapToInt(Field::length).toArray(),
              fields.stream().mapToInt(Field::offset).toArray(),
              fields.stream().map(Field::type).toArray(Datatype[]::new));
      datatype.commit();
      extent = datatype.getExtent();
    }
    return datatype;
  }

  /** The bytes from one struct of an array to the next. */
  public final int getExtent() {
    getType();
    return extent;
  }

  @SuppressWarnings("TypeParameterUnusedInFormals") // The interface is fixed.
  public final <T extends Data> T getData(ByteBuffer buffer) {
    return getData(buffer, 0);
  }

  /** A view of one struct of an array of them. */
  @SuppressWarnings("TypeParameterUnusedInFormals")
  public final <T extends Data> T getData(ByteBuffer buffer, int index) {
    return view(
        Errors.nonNull(buffer, MPI.ERR_BUFFER, "buffer"), Errors.startOf(0, index, getExtent()));
  }

  @SuppressWarnings("TypeParameterUnusedInFormals")
  public final <T extends Data> T getData(byte[] array) {
    return getData(array, 0);
  }

  @SuppressWarnings("TypeParameterUnusedInFormals")
  public final <T extends Data> T getData(byte[] array, int index) {
    return getData(MPI.slice(array, 0), index);
  }

  /** Puts the next field at this byte, which must not lie before the end of the last. */
  public final Struct setOffset(int offset) {
    checkOpen();
    if (offset < end) {
      throw Errors.of(
          MPI.ERR_ARG, "offset %s lies within the %s bytes of earlier fields", offset, end);
    }
    end = offset;
    return this;
  }

  public final int addByte() {
    return addByte(1);
  }

  public final int addByte(int length) {
    return addData(MPI.BYTE, length);
  }

  public final int addChar() {
    return addChar(1);
  }

  public final int addChar(int length) {
    return addData(MPI.CHAR, length);
  }

  public final int addShort() {
    return addShort(1);
  }

  public final int addShort(int length) {
    return addData(MPI.SHORT, length);
  }

  public final int addInt() {
    return addInt(1);
  }

  public final int addInt(int length) {
    return addData(MPI.INT, length);
  }

  public final int addLong() {
    return addLong(1);
  }

  public final int addLong(int length) {
    return addData(MPI.LONG, length);
  }

  public final int addFloat() {
    return addFloat(1);
  }

  public final int addFloat(int length) {
    return addData(MPI.FLOAT, length);
  }

  public final int addDouble() {
    return addDouble(1);
  }

  public final int addDouble(int length) {
    return addData(MPI.DOUBLE, length);
  }

  public final int addStruct(Struct struct) {
    return addStruct(struct, 1);
  }

  public final int addStruct(Struct struct, int length) {
    return addData(Errors.nonNull(struct, MPI.ERR_TYPE, "struct").getType(), length);
  }

  public final int addData(Datatype type) {
    return addData(type, 1);
  }

  public final int addData(Datatype type, int length) {
    checkOpen();
    int offset = end;
    long bytes = LongMath.saturatedMultiply(extentOf(type), Errors.count(length, "length"));
    if (bytes > Integer.MAX_VALUE - end) {
      throw Errors.of(MPI.ERR_COUNT, "length %s makes the struct pass 2 GiB", length);
    }
    end += (int) bytes;
    fields.add(new Field(type, offset, length));
    return offset;
  }

  private void checkOpen() {
    if (datatype != null) {
      throw Errors.of(MPI.ERR_TYPE, "the struct is in use, so its fields are fixed");
    }
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private <T extends Data> T view(ByteBuffer buffer, int offset) {
    Data data = newData();
    data.buffer = buffer;
    data.start = offset;
    return (T) data;
  }

  private static long extentOf(Datatype type) {
    return Datatype.mapOf(type, "type").layout().extent();
  }

  /** One struct in a buffer. A field is named by its offset, and an array's element by an index. */
  @SuppressWarnings({"ClassCanBeStatic", "TypeParameterUnusedInFormals"}) // The interface is fixed.
  public abstract class Data {
    @SuppressWarnings("NullAway.Init") // Set by the struct, straight after newData.
    private ByteBuffer buffer;

    private int start;

    /** The buffer from this struct on, to send or to receive into. */
    public final ByteBuffer getBuffer() {
      return bufferAt(start);
    }

    protected final ByteBuffer getBuffer(Datatype type, int field) {
      return bufferAt(start + field);
    }

    protected final ByteBuffer getBuffer(Datatype type, int field, int index) {
      return bufferAt(at(field, index, (int) extentOf(type)));
    }

    protected final <S extends Struct, D extends Struct.Data> D getData(S struct, int field) {
      return getData(struct, field, 0);
    }

    protected final <S extends Struct, D extends Struct.Data> D getData(
        S struct, int field, int index) {
      return ((Struct) struct).view(buffer, at(field, index, struct.getExtent()));
    }

    protected final byte getByte(int field) {
      return getByte(field, 0);
    }

    protected final byte getByte(int field, int index) {
      return buffer.get(at(field, index, Byte.BYTES));
    }

    protected final void putByte(int field, byte v) {
      putByte(field, 0, v);
    }

    protected final void putByte(int field, int index, byte v) {
      buffer.put(at(field, index, Byte.BYTES), v);
    }

    protected final char getChar(int field) {
      return getChar(field, 0);
    }

    protected final char getChar(int field, int index) {
      return buffer.getChar(at(field, index, Character.BYTES));
    }

    protected final void putChar(int field, char v) {
      putChar(field, 0, v);
    }

    protected final void putChar(int field, int index, char v) {
      buffer.putChar(at(field, index, Character.BYTES), v);
    }

    protected final short getShort(int field) {
      return getShort(field, 0);
    }

    protected final short getShort(int field, int index) {
      return buffer.getShort(at(field, index, Short.BYTES));
    }

    protected final void putShort(int field, short v) {
      putShort(field, 0, v);
    }

    protected final void putShort(int field, int index, short v) {
      buffer.putShort(at(field, index, Short.BYTES), v);
    }

    protected final int getInt(int field) {
      return getInt(field, 0);
    }

    protected final int getInt(int field, int index) {
      return buffer.getInt(at(field, index, Integer.BYTES));
    }

    protected final void putInt(int field, int v) {
      putInt(field, 0, v);
    }

    protected final void putInt(int field, int index, int v) {
      buffer.putInt(at(field, index, Integer.BYTES), v);
    }

    protected final long getLong(int field) {
      return getLong(field, 0);
    }

    protected final long getLong(int field, int index) {
      return buffer.getLong(at(field, index, Long.BYTES));
    }

    protected final void putLong(int field, long v) {
      putLong(field, 0, v);
    }

    protected final void putLong(int field, int index, long v) {
      buffer.putLong(at(field, index, Long.BYTES), v);
    }

    protected final float getFloat(int field) {
      return getFloat(field, 0);
    }

    protected final float getFloat(int field, int index) {
      return buffer.getFloat(at(field, index, Float.BYTES));
    }

    protected final void putFloat(int field, float v) {
      putFloat(field, 0, v);
    }

    protected final void putFloat(int field, int index, float v) {
      buffer.putFloat(at(field, index, Float.BYTES), v);
    }

    protected final double getDouble(int field) {
      return getDouble(field, 0);
    }

    protected final double getDouble(int field, int index) {
      return buffer.getDouble(at(field, index, Double.BYTES));
    }

    protected final void putDouble(int field, double v) {
      putDouble(field, 0, v);
    }

    protected final void putDouble(int field, int index, double v) {
      buffer.putDouble(at(field, index, Double.BYTES), v);
    }

    private int at(int field, int index, int elementBytes) {
      return Errors.startOf((long) start + field, index, elementBytes);
    }

    private ByteBuffer bufferAt(int offset) {
      return offset == 0 ? buffer : MPI.slice(buffer, offset);
    }
  }
}
