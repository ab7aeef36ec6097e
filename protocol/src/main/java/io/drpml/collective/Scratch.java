package io.drpml.collective;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;

/**
 * The working memory of one communicator's reductions, which run one at a time. Clearing new memory
 * would take as long as reducing it. It is kept weakly, so an idle communicator holds none.
 */
final class Scratch {
  private WeakReference<ByteBuffer[]> kept = new WeakReference<>(null);

  /** Two buffers of at least this size. */
  ByteBuffer[] pairOf(int bytes) {
    ByteBuffer[] pair = kept.get();
    if (pair == null || pair[0].capacity() < bytes) {
      pair = new ByteBuffer[] {ByteBuffer.allocate(bytes), ByteBuffer.allocate(bytes)};
      kept = new WeakReference<>(pair);
    }
    return pair;
  }
}
