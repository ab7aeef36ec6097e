package io.drpml;

import static com.google.common.base.Preconditions.checkArgument;

import java.nio.ByteBuffer;

/** The usual reductions, with Java's arithmetic. To the logical ones, all but zero is true. */
public enum Operator {
  SUM,
  PRODUCT,
  MIN,
  MAX,
  LOGICAL_AND,
  LOGICAL_OR,
  LOGICAL_XOR,
  BITWISE_AND,
  BITWISE_OR,
  BITWISE_XOR;

  /** Booleans have no sum or product, and floating-point numbers no bits or truth. */
  public boolean isDefinedOn(Primitive type) {
    return switch (type) {
      case BOOLEAN -> this != SUM && this != PRODUCT;
      case FLOAT, DOUBLE -> this == SUM || this == PRODUCT || this == MIN || this == MAX;
      default -> true;
    };
  }

  /** This operator on elements of one type. */
  public Reduction on(Primitive type) {
    checkArgument(isDefinedOn(type), "%s is not defined on %s", this, type);
    return new Elementwise(this, type);
  }

  private long apply(long a, long b) {
    return switch (this) {
      case SUM -> a + b;
      case PRODUCT -> a * b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case LOGICAL_AND -> a != 0 && b != 0 ? 1 : 0;
      case LOGICAL_OR -> a != 0 || b != 0 ? 1 : 0;
      case LOGICAL_XOR -> (a != 0) != (b != 0) ? 1 : 0;
      case BITWISE_AND -> a & b;
      case BITWISE_OR -> a | b;
      case BITWISE_XOR -> a ^ b;
    };
  }

  /** Floats may pass through here: a double is wide enough that rounding twice changes nothing. */
  private double applyReal(double a, double b) {
    if (this == SUM) {
      return a + b;
    }
    if (this == PRODUCT) {
      return a * b;
    }
    return this == MIN ? Math.min(a, b) : Math.max(a, b);
  }

  private record Elementwise(Operator operator, Primitive type) implements Reduction {
    @Override
    public int elementBytes() {
      return type.bytes();
    }

    @Override
    public void combine(ByteBuffer left, ByteBuffer right) {
      int end = right.limit();
      switch (type) {
        case BOOLEAN, BYTE -> {
          for (int at = 0; at < end; at++) {
            right.put(at, (byte) operator.apply(left.get(at), right.get(at)));
          }
        }
        case CHAR -> {
          for (int at = 0; at < end; at += Character.BYTES) {
            right.putChar(at, (char) operator.apply(left.getChar(at), right.getChar(at)));
          }
        }
        case SHORT -> {
          for (int at = 0; at < end; at += Short.BYTES) {
            right.putShort(at, (short) operator.apply(left.getShort(at), right.getShort(at)));
          }
        }
        case INT -> {
          for (int at = 0; at < end; at += Integer.BYTES) {
            right.putInt(at, (int) operator.apply(left.getInt(at), right.getInt(at)));
          }
        }
        case LONG -> {
          for (int at = 0; at < end; at += Long.BYTES) {
            right.putLong(at, operator.apply(left.getLong(at), right.getLong(at)));
          }
        }
        case FLOAT -> {
          for (int at = 0; at < end; at += Float.BYTES) {
            right.putFloat(at, (float) operator.applyReal(left.getFloat(at), right.getFloat(at)));
          }
        }
        case DOUBLE -> {
          for (int at = 0; at < end; at += Double.BYTES) {
            right.putDouble(at, operator.applyReal(left.getDouble(at), right.getDouble(at)));
          }
        }
      }
    }
  }
}
