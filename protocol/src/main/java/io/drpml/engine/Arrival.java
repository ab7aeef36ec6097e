package io.drpml.engine;

import io.drpml.transport.Block;
import org.jspecify.annotations.Nullable;

/** A message that came before its receive. */
final class Arrival {
  int source;
  int tag;
  int handle;
  long bytes;

  /** The data, or null if it is still with the sender or there is none. */
  @Nullable Block data;

  boolean eager;
}
