package io.drpml;

/** A message was longer than its receive's buffer, which holds the part that fitted. */
public final class TruncatedMessageException extends DrpmlException {
  private static final long serialVersionUID = 1;

  private final transient Status status;

  public TruncatedMessageException(Status status, long bufferBytes) {
    super(
        "The message from rank %s with tag %s has %s bytes, but the receive buffer holds %s."
            .formatted(status.source(), status.tag(), status.bytes(), bufferBytes));
    this.status = status;
  }

  /** The message as it was sent. */
  public Status status() {
    return status;
  }
}
