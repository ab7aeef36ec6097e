package io.drpml;

/** A buffered send did not fit in the attached buffer. Nothing was sent. */
public final class BufferFullException extends DrpmlException {
  private static final long serialVersionUID = 1;

  public BufferFullException(String message) {
    super(message);
  }
}
