package io.drpml;

import org.jspecify.annotations.Nullable;

/** An operation could not be carried out. A caller's mistake is an IllegalArgumentException. */
public class DrpmlException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public DrpmlException(String message) {
    super(message);
  }

  public DrpmlException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
