package io.drpml.engine;

import io.drpml.transport.Block;
import org.jspecify.annotations.Nullable;

/** A message that is kept until it is received. */
final class Arrival {
  long context;
  int source;
  int tag;
  int handle;
  long bytes;
  boolean eager;

  /** The data, or null if it is still with the sender or there is none. */
  @Nullable Block data;
}
