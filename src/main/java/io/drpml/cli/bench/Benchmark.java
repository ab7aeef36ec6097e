package io.drpml.cli.bench;

/** The two benchmarks. */
public enum Benchmark {
  PINGPONG,
  STREAM
}
