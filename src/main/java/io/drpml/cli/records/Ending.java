package io.drpml.cli.records;

/** How a rank left a soak. A rank that is killed records none. */
public enum Ending {
  /** It ran for the whole duration. */
  FINISHED,
  /** It was asked to stop early, by a signal or a time limit, and did so in good order. */
  STOPPED,
  /** An error ended it. */
  FAILED
}
