package io.drpml.engine;

/** What a send waits for before it is done. */
public enum SendMode {
  /** Only that its buffer may be reused. */
  STANDARD,
  /** That the message is both delivered and matched. */
  SYNCHRONOUS
}
