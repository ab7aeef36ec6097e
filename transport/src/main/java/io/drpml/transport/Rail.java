package io.drpml.transport;

/**
 * One of a rank's ways to its peers: a transport on an interface. A rank's rails sleep together, so
 * input on any of them ends an {@link Transport#await} on the first.
 *
 * @param name such as {@code gm} or {@code tcp/eth1}
 * @param tier traffic takes the healthy rails of the lowest tier, and is striped over them
 */
public record Rail(String name, int tier, Transport transport) {
  /** A frame has three bits for its rail. */
  public static final int MAX_RAILS = 8;

  /** The same rail, through a decorator of its transport. */
  public Rail through(Transport decorator) {
    return new Rail(name, tier, decorator);
  }
}
