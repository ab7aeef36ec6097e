package io.drpml.faultinject;

import java.nio.ByteBuffer;
import java.util.random.RandomGenerator;

/** Corruption. It counts as applied only if the bytes really differ afterwards. */
record Damage(Shape shape, Aim aim) implements FrameFault {
  /** Twice what CRC32C is sure to catch. */
  private static final int MAX_BURST_BITS = 64;

  private static final int MAX_ZEROED_BYTES = 64;

  enum Shape {
    BIT,
    BURST,
    SWAP,
    ZERO,
    TRUNCATE
  }

  enum Aim {
    ANYWHERE,
    HEADER,
    PAYLOAD
  }

  @Override
  public boolean apply(HitFrame frame, RandomGenerator random) {
    ByteBuffer bytes = frame.bytes();
    int from = aim == Aim.PAYLOAD ? frame.headerBytes() : 0;
    int to = aim == Aim.HEADER ? frame.headerBytes() : bytes.limit();
    if (from == to) {
      return false;
    }
    return switch (shape) {
      case BIT -> {
        flip(bytes, from * Byte.SIZE + random.nextInt((to - from) * Byte.SIZE));
        yield true;
      }
      case BURST -> {
        burst(bytes, from * Byte.SIZE, to * Byte.SIZE, random);
        yield true;
      }
      case SWAP -> swapWords(bytes, from, (to - from) / Integer.BYTES, random);
      case ZERO -> zero(bytes, random.nextInt(from, to), to, random);
      case TRUNCATE -> {
        bytes.limit(random.nextInt(from, to));
        yield true;
      }
    };
  }

  static void flip(ByteBuffer bytes, int bit) {
    int at = bit / Byte.SIZE;
    bytes.put(at, (byte) (bytes.get(at) ^ 1 << bit % Byte.SIZE));
  }

  /** The first and last bits of a burst are wrong, and those between are random. */
  private static void burst(ByteBuffer bytes, int fromBit, int toBit, RandomGenerator random) {
    int bits = random.nextInt(2, Math.min(MAX_BURST_BITS, toBit - fromBit) + 1);
    int first = random.nextInt(fromBit, toBit - bits + 1);
    for (int i = 0; i < bits; i++) {
      if (i == 0 || i == bits - 1 || random.nextBoolean()) {
        flip(bytes, first + i);
      }
    }
  }

  private static boolean swapWords(ByteBuffer bytes, int from, int words, RandomGenerator random) {
    if (words < 2) {
      return false;
    }
    int one = random.nextInt(words);
    int oneAt = from + one * Integer.BYTES;
    int otherAt = from + (one + random.nextInt(1, words)) % words * Integer.BYTES;
    int oneWord = bytes.getInt(oneAt);
    int otherWord = bytes.getInt(otherAt);
    bytes.putInt(oneAt, otherWord).putInt(otherAt, oneWord);
    return oneWord != otherWord;
  }

  private static boolean zero(ByteBuffer bytes, int from, int limit, RandomGenerator random) {
    int to = Math.min(limit, from + random.nextInt(1, MAX_ZEROED_BYTES + 1));
    boolean changed = false;
    for (int at = from; at < to; at++) {
      changed |= bytes.get(at) != 0;
      bytes.put(at, (byte) 0);
    }
    return changed;
  }
}
