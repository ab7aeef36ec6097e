package io.drpml.collective;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;

/**
 * The working memory of one communicator's reductions. Clearing new memory would take as long as
 * reducing it. It is kept weakly, so an idle communicator holds none.
 */
final class Scratch {
  private WeakReference<ByteBuffer[]> kept = new WeakReference<>(null);

  /** Two buffers of at least this size, which no one else gets until they are given back. */
  synchronized ByteBuffer[] take(int bytes) {
    ByteBuffer[] pair = kept.get();
    kept.clear();
    return pair != null && pair[0].capacity() >= bytes
        ? pair
        : new ByteBuffer[] {ByteBuffer.allocate(bytes), ByteBuffer.allocate(bytes)};
  }

  synchronized void giveBack(ByteBuffer one, ByteBuffer other) {
    kept = new WeakReference<>(new ByteBuffer[] {one, other});
  }
}
