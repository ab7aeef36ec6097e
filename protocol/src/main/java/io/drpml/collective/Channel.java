package io.drpml.collective;

import io.drpml.MessageBuffer;
import io.drpml.Request;
import io.drpml.Status;

/** Point-to-point messages among a communicator's ranks, in the context kept for collectives. */
public interface Channel {
  int rank();

  int size();

  /** Throws if the communicator has been freed or the job closed. */
  void checkOpen();

  Request send(MessageBuffer data, int destination, int tag);

  /** Takes the source's next message, whatever its tag. */
  Request receive(MessageBuffer into, int source);

  /** Like {@link Request#await()}, but an interrupt does not end the wait. */
  Status finish(Request request);
}
