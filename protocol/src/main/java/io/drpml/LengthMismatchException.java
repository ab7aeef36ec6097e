package io.drpml;

/** The ranks of a collective do not agree on how long its data is. */
public final class LengthMismatchException extends DrpmlException {
  private static final long serialVersionUID = 1;

  private final long sentBytes;

  public LengthMismatchException(String collective, Status message, long dueBytes) {
    super(
        "In the %s, rank %s sent %s bytes where %s were due. All ranks must call the same collective, with counts that agree."
            .formatted(collective, message.source(), message.bytes(), dueBytes));
    sentBytes = message.bytes();
  }

  /** The length of the message that came. */
  public long sentBytes() {
    return sentBytes;
  }
}
