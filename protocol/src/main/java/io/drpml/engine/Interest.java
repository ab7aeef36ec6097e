package io.drpml.engine;

/** A listener that stands for a user's set or future, on which a thread may be waiting. */
interface Interest extends Runnable {
  boolean isWaitedOn();
}
