package io.drpml.matching;

import org.jspecify.annotations.Nullable;

/** A place in a queue. Outside this package, only a ticket for withdrawing a posted receive. */
public final class Entry<T> {
  @Nullable T item;

  /** Orders posted receives across queues. */
  long order;

  @Nullable Lane<T> lane;
  @Nullable Entry<T> previous;
  @Nullable Entry<T> next;

  /** Links the places that one message has in several queues. */
  @Nullable Entry<T> sibling;

  Entry() {}
}
