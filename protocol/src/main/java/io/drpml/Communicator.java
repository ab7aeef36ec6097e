package io.drpml;

/**
 * A group of ranks that exchange tagged messages. Any number of threads may share one.
 *
 * <p>Every message arrives once and intact, or an operation throws {@link PeerFailedException}.
 * Messages from one sender in one communicator never overtake each other. Tags are zero or more.
 *
 * <p>A blocking call is done with its buffer when it returns or throws. An interrupt cancels a
 * blocking receive that has no message yet; other blocking calls finish, and leave the flag set.
 */
public interface Communicator {
  /** As a receive's source, matches a message from any rank. */
  int ANY_SOURCE = -1;

  /** As a receive's tag, matches a message with any tag. */
  int ANY_TAG = -1;

  /** This process's number, from zero to {@code size() - 1}. */
  int rank();

  int size();

  /**
   * Returns when the buffer may be changed. A small message is copied and returns at once; a large
   * one, or any when the receiver has too many unreceived, waits for its receive.
   */
  void send(MessageBuffer data, int destination, int tag);

  /** Returns when the message has been delivered and a receive has claimed it. */
  void ssend(MessageBuffer data, int destination, int tag);

  /** Starts a {@link #send}. The buffer must not change until the request is done. */
  Request isend(MessageBuffer data, int destination, int tag);

  /** Starts an {@link #ssend}. The buffer must not change until the request is done. */
  Request issend(MessageBuffer data, int destination, int tag);

  /**
   * Waits for a message, which may be shorter than the buffer.
   *
   * @throws TruncatedMessageException if it is longer
   */
  Status recv(MessageBuffer into, int source, int tag);

  /** Starts a {@link #recv}. The buffer must not be touched until the request is done. */
  Request irecv(MessageBuffer into, int source, int tag);

  /** Returns when every rank has called it. */
  void barrier();

  /**
   * Gives the same ranks a new context, whose messages match no receive of another. All ranks must
   * make their duplicates of a communicator in the same order.
   */
  Communicator duplicate();
}
