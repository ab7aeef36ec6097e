package io.drpml;

/** The kinds of element that an {@link Operator} works on: Java's own. */
public enum Primitive {
  BOOLEAN(1),
  BYTE(Byte.BYTES),
  CHAR(Character.BYTES),
  SHORT(Short.BYTES),
  INT(Integer.BYTES),
  LONG(Long.BYTES),
  FLOAT(Float.BYTES),
  DOUBLE(Double.BYTES);

  private final int bytes;

  Primitive(int bytes) {
    this.bytes = bytes;
  }

  public int bytes() {
    return bytes;
  }
}
