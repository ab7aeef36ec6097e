package io.drpml;

import java.util.Collection;
import java.util.Optional;

/**
 * A group of ranks that exchange tagged messages. Any number of threads may share one.
 *
 * <p>Every message arrives once and intact, or an operation throws {@link PeerFailedException}.
 * Messages from one sender in one communicator never overtake each other. Tags are zero or more.
 *
 * <p>A blocking call is done with its buffers when it returns or throws. An interrupt cancels a
 * blocking receive or probe that has no message yet, and ends a {@link #flush}; other blocking
 * calls finish, and leave the flag set.
 */
public interface Communicator extends Collectives {
  /** As a receive's source, matches a message from any rank. */
  int ANY_SOURCE = -1;

  /** As a receive's tag, matches a message with any tag. */
  int ANY_TAG = -1;

  /** As a colour, leaves a rank out of a {@link #split}. */
  int NO_COLOR = -1;

  /** What each buffered message takes of the attached buffer beyond its own bytes. */
  int BUFFERED_OVERHEAD_BYTES = 128;

  /** This process's number, from zero to {@code size() - 1}. */
  int rank();

  int size();

  /** The number that one of these ranks has in the job's world. */
  int jobRank(int rank);

  /** Returns when the mode says so, and then the buffer may be changed. */
  void send(MessageBuffer data, int destination, int tag, SendMode mode);

  default void send(MessageBuffer data, int destination, int tag) {
    send(data, destination, tag, SendMode.STANDARD);
  }

  default void ssend(MessageBuffer data, int destination, int tag) {
    send(data, destination, tag, SendMode.SYNCHRONOUS);
  }

  default void bsend(MessageBuffer data, int destination, int tag) {
    send(data, destination, tag, SendMode.BUFFERED);
  }

  default void rsend(MessageBuffer data, int destination, int tag) {
    send(data, destination, tag, SendMode.READY);
  }

  /** Starts a send. The buffer must not change until the request is done. */
  Request isend(MessageBuffer data, int destination, int tag, SendMode mode);

  default Request isend(MessageBuffer data, int destination, int tag) {
    return isend(data, destination, tag, SendMode.STANDARD);
  }

  default Request issend(MessageBuffer data, int destination, int tag) {
    return isend(data, destination, tag, SendMode.SYNCHRONOUS);
  }

  default Request ibsend(MessageBuffer data, int destination, int tag) {
    return isend(data, destination, tag, SendMode.BUFFERED);
  }

  default Request irsend(MessageBuffer data, int destination, int tag) {
    return isend(data, destination, tag, SendMode.READY);
  }

  /** Describes a send that can be started again and again. */
  PersistentRequest sendInit(MessageBuffer data, int destination, int tag, SendMode mode);

  /**
   * Waits for a message, which may be shorter than the buffer.
   *
   * @throws TruncatedMessageException if it is longer
   */
  Status recv(MessageBuffer into, int source, int tag);

  /** Starts a {@link #recv}. The buffer must not be touched until the request is done. */
  Request irecv(MessageBuffer into, int source, int tag);

  /** Describes a receive that can be started again and again. */
  PersistentRequest recvInit(MessageBuffer into, int source, int tag);

  /**
   * Sends and receives at once, so that a ring of these cannot deadlock. The buffers must not
   * overlap.
   */
  Status sendRecv(
      MessageBuffer data,
      int destination,
      int sendTag,
      MessageBuffer into,
      int source,
      int receiveTag);

  /** Waits for a message that such a receive would get, and leaves it to be received. */
  Status probe(int source, int tag);

  /** Like {@link #probe}, without waiting. */
  Optional<Status> iprobe(int source, int tag);

  /** Waits for a message and takes it out of matching, so that no other thread can get it. */
  Message mprobe(int source, int tag);

  /** Like {@link #mprobe}, without waiting. */
  Optional<Message> improbe(int source, int tag);

  /** Makes a set for waiting on several requests of this rank, from any of its communicators. */
  RequestSet requestSet(Collection<? extends Request> requests);

  /**
   * Waits until all that this rank has sent so far, in any communicator, is delivered. A large
   * message is delivered only after its receive is posted.
   *
   * @throws PeerFailedException if something that was sent has been lost
   */
  void flush();

  /** Makes what progress can be made without waiting. Needed only under manual progress. */
  void progress();

  /** Allows this rank's buffered sends, in all communicators, to hold up to this many bytes. */
  void attachBuffer(long bytes);

  /** Waits until no buffered send needs the attached buffer, removes it, and returns its size. */
  long detachBuffer();

  /**
   * Gives the same ranks a new context, whose messages match no receive of another. All ranks must
   * duplicate and split a communicator in the same order.
   */
  Communicator duplicate();

  /**
   * Gives each colour a communicator of its own, with ranks in the order of their keys and then of
   * their ranks here. Every rank must call it. The result is empty for {@link #NO_COLOR}.
   */
  Optional<Communicator> split(int color, int key);

  /**
   * Gives these ranks, in this order, a communicator of their own. Only they call it, and it sends
   * nothing. The tag tells apart calls for the same ranks that several threads make at once.
   */
  Communicator subgroup(int[] ranks, int tag);

  /**
   * Ends this rank's use of the communicator. Operations under way finish. Messages that no receive
   * is posted for are discarded, and a sender that waits for a match gets an error.
   */
  void free();
}
