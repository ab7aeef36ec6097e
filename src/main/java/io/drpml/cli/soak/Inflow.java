package io.drpml.cli.soak;

import io.drpml.Communicator;
import io.drpml.MessageBuffer;
import io.drpml.Request;
import io.drpml.Status;
import io.drpml.TruncatedMessageException;
import io.drpml.faultinject.check.DeliveryChecker;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Receives and checks the soak's messages from one rank, a round at a time. */
final class Inflow {
  private final Communicator world;
  private final Traffic traffic;
  private final int source;
  private final Ledger ledger;
  private final DeliveryChecker checker;
  private final Deque<Posted> posted = new ArrayDeque<>();
  private long firstSequence;
  private int roundMessages;

  private record Posted(Request request, ByteBuffer space) {}

  Inflow(Communicator world, Traffic traffic, int source, Ledger ledger) {
    this.world = world;
    this.traffic = traffic;
    this.source = source;
    this.ledger = ledger;
    checker =
        new DeliveryChecker(
            source + " -> " + world.rank(),
            sequence -> traffic.payload(source, world.rank(), sequence),
            violation -> ledger.onWrong(source, violation));
  }

  boolean isInRound() {
    return !posted.isEmpty();
  }

  boolean hasHadRound() {
    return firstSequence > 0;
  }

  /**
   * Every receive takes any tag, so only the order of arrival puts a message in its place. Returns
   * the round's bytes.
   */
  int postRound(ByteBuffer arena) {
    List<Traffic.Message> round = traffic.round(source, world.rank(), firstSequence);
    roundMessages = round.size();
    int offset = 0;
    for (Traffic.Message message : round) {
      post(
          message.onHeap()
              ? ByteBuffer.allocate(message.bytes())
              : arena.slice(offset, message.bytes()));
      offset += message.bytes();
    }
    post(ByteBuffer.allocate(0));
    return offset;
  }

  /** The receive that {@link #checkNext} is about. */
  Request next() {
    return posted.getFirst().request();
  }

  void checkNext() {
    Posted next = posted.removeFirst();
    Status status;
    ByteBuffer data;
    try {
      status = next.request().await();
      data = next.space().slice(0, (int) status.bytes());
    } catch (TruncatedMessageException e) {
      status = e.status();
      data = next.space();
    }
    if (status.tag() == Outflow.END_OF_ROUND) {
      dropRound();
      firstSequence += roundMessages;
      checker.onSentSoFar(firstSequence);
      return;
    }
    if (checker.onMessage(firstSequence + status.tag(), data, status.bytes())) {
      ledger.onVerified(status.bytes());
    }
    if (posted.isEmpty()) {
      post(ByteBuffer.allocate(0));
    }
  }

  /** What a lost rank has not delivered is not wrong. */
  void dropRound() {
    posted.forEach(unfilled -> unfilled.request().cancel());
    posted.clear();
  }

  private void post(ByteBuffer space) {
    posted.addLast(
        new Posted(world.irecv(MessageBuffer.of(space), source, Communicator.ANY_TAG), space));
  }
}
