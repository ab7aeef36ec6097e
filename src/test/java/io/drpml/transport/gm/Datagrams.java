package io.drpml.transport.gm;

import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.transport.Memory;

/** GM's framer, for tests outside its package. */
public final class Datagrams {
  private Datagrams() {}

  /** Whatever the bytes, the pieces lent follow each other and stay within them. */
  public static void assertSplitWithinBounds(Memory datagrams, int length) {
    int[] end = {0};
    Batch.split(
        0,
        datagrams,
        length,
        (nanos, memory, offset, bytes) -> {
          assertThat(offset).isGreaterThanOrEqualTo(end[0]);
          end[0] = offset + bytes;
          assertThat(end[0]).isBetween(offset + 1, length);
        });
  }
}
