package io.drpml.transport;

import static com.google.common.base.Verify.verify;
import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * Free lists of off-heap blocks, one for each power of two.
 *
 * <p>The pool grows to its users' peak demand and keeps that; they bound it, by windows and credit.
 */
public final class BlockPool {
  private static final int MIN_BLOCK_BYTES = 32;
  private static final int MIN_SLAB_BYTES = 4 << 10;
  private static final int MAX_SLAB_BYTES = 256 << 10;

  private final @Nullable Block[] free = new Block[Integer.SIZE];
  private long reservedBytes;
  private int lentBlocks;

  public Block take(int minBytes) {
    int sizeClass = sizeClass(Math.max(minBytes, MIN_BLOCK_BYTES));
    if (free[sizeClass] == null) {
      addSlab(sizeClass);
    }
    Block block = requireNonNull(free[sizeClass]);
    free[sizeClass] = block.nextFree;
    block.lent = true;
    lentBlocks++;
    return block;
  }

  public void release(Block block) {
    verify(block.lent, "a block was released twice");
    block.lent = false;
    lentBlocks--;
    addFree(block);
  }

  public int lentBlocks() {
    return lentBlocks;
  }

  /** Slabs grow with the pool, so that a quiet rank stays small and a busy one allocates rarely. */
  private void addSlab(int sizeClass) {
    int blockBytes = 1 << sizeClass;
    int wantedBytes = (int) Math.min(MAX_SLAB_BYTES, Math.max(MIN_SLAB_BYTES, reservedBytes / 8));
    int blocks = Math.max(1, wantedBytes / blockBytes);
    Memory slab = Memory.allocate(blocks * blockBytes);
    reservedBytes += slab.capacity();
    for (int i = blocks - 1; i >= 0; i--) {
      addFree(new Block(slab, i * blockBytes, blockBytes));
    }
  }

  private void addFree(Block block) {
    int sizeClass = sizeClass(block.capacity());
    block.nextFree = free[sizeClass];
    free[sizeClass] = block;
  }

  private static int sizeClass(int bytes) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(bytes - 1);
  }
}
