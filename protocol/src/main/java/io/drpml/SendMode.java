package io.drpml;

/** What a send waits for before it is done. */
public enum SendMode {
  /**
   * That its buffer may be changed. A small message is copied and done at once; a large one, or any
   * when the receiver has too many unreceived, waits for its receive.
   */
  STANDARD,

  /** That the message is both delivered and matched. */
  SYNCHRONOUS,

  /**
   * Nothing: the message is copied to the {@linkplain Communicator#attachBuffer attached buffer}.
   */
  BUFFERED,

  /**
   * The caller knows that the receive is posted. It is sent as a standard send, so it is safe if
   * not.
   */
  READY
}
