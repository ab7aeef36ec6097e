package io.drpml;

/** A wait ran out of time. Its operation goes on. */
public final class WaitTimeoutException extends DrpmlException {
  private static final long serialVersionUID = 1;

  public WaitTimeoutException(String message) {
    super(message);
  }
}
