package io.drpml.transport;

/**
 * What a transport knows of its way to one peer. Only the layer above can tell whether frames are
 * answered, so it says so. The defaults suit a way that has no address and no connection.
 */
public interface Route {
  Route PLAIN = new Route() {};

  /** Whether the peer's host says that nothing listens, wherever the peer could be. */
  default boolean isRefused() {
    return false;
  }

  /** Whether the next {@link #renew} would move on to another address. */
  default boolean isGuess() {
    return false;
  }

  /** A frame sent since the last change of address has been answered. */
  default void onAnswered() {}

  /** Nothing has been answered for long, so a new connection or another address is worth a try. */
  default void renew(long nowNanos) {}

  /** The path seems to drop large packets, or no longer does. For a transport that cuts its own. */
  default void setNarrow(boolean narrow) {}

  /** The addresses in use or tried, for people; empty if there are none to speak of. */
  default String addresses() {
    return "";
  }
}
