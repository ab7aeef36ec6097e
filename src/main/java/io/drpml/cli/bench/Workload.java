package io.drpml.cli.bench;

/** The two benchmarks. */
public enum Workload {
  PINGPONG,
  STREAM
}
