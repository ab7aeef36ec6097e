package io.drpml;

import java.nio.ByteBuffer;

/**
 * An associative way to combine elements, which need not be commutative. {@link Operator} has the
 * usual ones. It runs on the calling thread, on a long buffer piece by piece.
 */
public interface Reduction {
  /** The length of one element in a message. */
  int elementBytes();

  /**
   * Replaces each element of {@code right} by its combination with that of {@code left}, which
   * comes from lower ranks. Both hold whole elements up to their limit, in the machine's byte
   * order.
   */
  void combine(ByteBuffer left, ByteBuffer right);
}
