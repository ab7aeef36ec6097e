package io.drpml.transport.gm;

/** Where batches go: a socket, which may be full. */
interface Drain {
  /** Writes what there is room for, and returns whether the batch is now empty. */
  boolean write(Batch batch);
}
