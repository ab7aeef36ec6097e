package io.drpml.transport;

/** How urgent a frame is. A transport may let a high one pass low ones that wait for room. */
public enum Priority {
  LOW,
  HIGH
}
