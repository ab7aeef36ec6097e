package io.drpml;

/** An operation that can be run again and again. Its other methods concern the latest start. */
public interface PersistentRequest extends Request {
  /**
   * Starts the operation anew.
   *
   * @throws IllegalStateException if the last start is still under way
   */
  void start();
}
