package io.drpml.matching;

import static io.drpml.Communicator.ANY_SOURCE;
import static io.drpml.Communicator.ANY_TAG;

/** The four ways to ask for a message: exactly, from any source, with any tag, or both. */
final class Patterns {
  static final int COUNT = 4;

  private static final int WILD_SOURCE = 1;
  private static final int WILD_TAG = 2;

  private Patterns() {}

  static int of(int source, int tag) {
    return (source == ANY_SOURCE ? WILD_SOURCE : 0) | (tag == ANY_TAG ? WILD_TAG : 0);
  }

  static int source(int pattern, int source) {
    return (pattern & WILD_SOURCE) == 0 ? source : ANY_SOURCE;
  }

  static int tag(int pattern, int tag) {
    return (pattern & WILD_TAG) == 0 ? tag : ANY_TAG;
  }
}
