package io.drpml.engine;

/** What is known of the other ranks from outside the protocol. */
public interface Hosts {
  Hosts UNKNOWN = rank -> "";

  /** Empty if there is none. */
  String nameOf(int rank);

  /** Whether its process can be seen to run, so that a refusal must be a firewall's. */
  default boolean isSeenRunning(int rank) {
    return false;
  }
}
