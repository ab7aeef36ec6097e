package io.drpml;

/** A wait was interrupted. The thread's interrupt flag is still set. */
public final class WaitInterruptedException extends DrpmlException {
  private static final long serialVersionUID = 1;

  public WaitInterruptedException(String message) {
    super(message);
  }
}
