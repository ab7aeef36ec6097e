package io.drpml.matching;

import org.jspecify.annotations.Nullable;

/** The queue of one context, source and tag, either of the last two possibly a wildcard. */
final class Lane<T> {
  long context;
  int source;
  int tag;
  @Nullable Entry<T> first;
  @Nullable Entry<T> last;
  @Nullable Lane<T> nextInBucket;

  boolean isFor(long wantedContext, int wantedSource, int wantedTag) {
    return tag == wantedTag && source == wantedSource && context == wantedContext;
  }
}
