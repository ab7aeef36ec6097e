package io.drpml.cli.bench;

/** The interface that a benchmark calls. */
public enum Api {
  NATIVE,
  MPI
}
