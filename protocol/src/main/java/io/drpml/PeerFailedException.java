package io.drpml;

/** Another rank is silent, gone or closed, so an operation with it cannot finish. */
public final class PeerFailedException extends DrpmlException {
  private static final long serialVersionUID = 1;

  private final int rank;

  public PeerFailedException(int rank, String message) {
    super(message);
    this.rank = rank;
  }

  /** The rank in the job, or {@link Communicator#ANY_SOURCE} when no other rank is left. */
  public int rank() {
    return rank;
  }
}
