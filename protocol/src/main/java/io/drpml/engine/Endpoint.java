package io.drpml.engine;

import static com.google.common.base.Preconditions.checkArgument;
import static io.drpml.transport.Transport.NEVER;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import io.drpml.Communicator;
import io.drpml.MessageBuffer;
import io.drpml.Request;
import io.drpml.Status;
import io.drpml.WaitInterruptedException;

/** A communicator over one engine: checks the caller's arguments, then hands over. */
public final class Endpoint implements Communicator {
  private final Engine engine;
  private final Driver driver;

  /** Even. The odd number after it is for collectives, where no user's receive can match. */
  private final long context;

  private long duplicates;

  private Endpoint(Engine engine, long context) {
    this.engine = engine;
    this.driver = engine.driver();
    this.context = context;
  }

  public static Communicator world(Engine engine) {
    return new Endpoint(engine, 0);
  }

  @Override
  public int rank() {
    return engine.rank();
  }

  @Override
  public int size() {
    return engine.size();
  }

  @Override
  public void send(MessageBuffer data, int destination, int tag) {
    finish(start(data, destination, tag, SendMode.STANDARD));
  }

  @Override
  public void ssend(MessageBuffer data, int destination, int tag) {
    finish(start(data, destination, tag, SendMode.SYNCHRONOUS));
  }

  @Override
  public Request isend(MessageBuffer data, int destination, int tag) {
    return start(data, destination, tag, SendMode.STANDARD);
  }

  @Override
  public Request issend(MessageBuffer data, int destination, int tag) {
    return start(data, destination, tag, SendMode.SYNCHRONOUS);
  }

  @Override
  public Status recv(MessageBuffer into, int source, int tag) {
    checkReceive(into, source, tag);
    driver.enter();
    try {
      Operation receive = engine.receive(into, source, context, tag);
      if (!driver.await(receive, NEVER, true)) {
        if (receive.tryCancel()) {
          throw new WaitInterruptedException("Interrupted, and so cancelled: " + receive + ".");
        }
        driver.await(receive, NEVER, false);
      }
      return receive.result();
    } finally {
      driver.exit();
    }
  }

  @Override
  public Request irecv(MessageBuffer into, int source, int tag) {
    checkReceive(into, source, tag);
    return post(into, source, context, tag);
  }

  /** Dissemination: after round k, each rank has heard, at some remove, from 2^k others. */
  @Override
  public void barrier() {
    for (int distance = 1; distance < size(); distance *= 2) {
      finish(
          start(
              MessageBuffer.empty(),
              (rank() + distance) % size(),
              context + 1,
              distance,
              SendMode.STANDARD));
      finish(
          post(
              MessageBuffer.empty(), (rank() + size() - distance) % size(), context + 1, distance));
    }
  }

  /** All ranks compute the same 63-bit context, so they need no messages to agree on it. */
  @Override
  public Communicator duplicate() {
    driver.enter();
    try {
      long derived =
          Hashing.sha256().newHasher().putLong(context).putLong(++duplicates).hash().asLong();
      return new Endpoint(engine, derived & ~1L);
    } finally {
      driver.exit();
    }
  }

  private Operation start(MessageBuffer data, int destination, int tag, SendMode mode) {
    requireNonNull(data, "data");
    checkRank(destination, "destination", "");
    checkArgument(tag >= 0, "tag %s is out of range: a send's tag is 0 or more", tag);
    return start(data, destination, context, tag, mode);
  }

  private Operation start(
      MessageBuffer data, int destination, long inContext, int tag, SendMode mode) {
    driver.enter();
    try {
      Operation send = engine.send(data, destination, inContext, tag, mode);
      driver.onQueued(destination, data.bytes());
      return send;
    } finally {
      driver.exit();
    }
  }

  private Operation post(MessageBuffer into, int source, long inContext, int tag) {
    driver.enter();
    try {
      Operation receive = engine.receive(into, source, inContext, tag);
      if (engine.hasAnswersQueued()) {
        driver.onQueued(((ReceiveOperation) receive).source, 0);
      }
      return receive;
    } finally {
      driver.exit();
    }
  }

  private void finish(Operation operation) {
    driver.enter();
    try {
      // A small send is done already, and not waiting for it lets the next one share its frame.
      if (!operation.isMet()) {
        driver.await(operation, NEVER, false);
      }
      operation.result();
    } finally {
      driver.exit();
    }
  }

  private void checkReceive(MessageBuffer into, int source, int tag) {
    checkArgument(!requireNonNull(into, "into").isReadOnly(), "the receive buffer is read-only");
    if (source != ANY_SOURCE) {
      checkRank(source, "source", " or ANY_SOURCE");
    }
    checkArgument(
        tag >= 0 || tag == ANY_TAG,
        "tag %s is out of range: a receive's tag is 0 or more, or ANY_TAG",
        tag);
  }

  private void checkRank(int rank, String role, String alternative) {
    if (rank < 0 || rank >= size()) {
      throw new IllegalArgumentException(
          role
              + " rank "
              + rank
              + " is out of range: it must be from 0 to "
              + (size() - 1)
              + alternative);
    }
  }
}
