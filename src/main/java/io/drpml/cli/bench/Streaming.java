package io.drpml.cli.bench;

import io.drpml.Communicator;
import io.drpml.MessageBuffer;
import io.drpml.Request;

/** Windows of non-blocking sends from one buffer, each answered by an empty message. */
final class Streaming {
  /** The rank that knows what has arrived, and so when to stop. */
  static final int RECEIVER = 0;

  private static final int WINDOW = 64;
  private static final int DATA = 0;
  private static final int STOP = 1;

  private final Communicator world;
  private final MessageBuffer buffer;
  private final Request[] requests = new Request[WINDOW];

  Streaming(Communicator world, MessageBuffer buffer) {
    this.world = world;
    this.buffer = buffer;
  }

  /** Returns the number of messages received. The end is in terms of {@link System#nanoTime}. */
  long runUntil(long end) {
    long messages = 0;
    if (world.rank() != RECEIVER) {
      while (sendWindow()) {}
      return messages;
    }
    for (boolean more = true; more; messages += WINDOW) {
      receiveWindow();
      more = System.nanoTime() - end < 0;
      world.send(MessageBuffer.empty(), 1, more ? DATA : STOP);
    }
    return messages;
  }

  private boolean sendWindow() {
    for (int i = 0; i < WINDOW; i++) {
      requests[i] = world.isend(buffer, 0, DATA);
    }
    awaitAll();
    return world.recv(MessageBuffer.empty(), 0, Communicator.ANY_TAG).tag() == DATA;
  }

  private void receiveWindow() {
    for (int i = 0; i < WINDOW; i++) {
      requests[i] = world.irecv(buffer, 1, DATA);
    }
    awaitAll();
  }

  private void awaitAll() {
    for (Request request : requests) {
      request.await();
    }
  }
}
