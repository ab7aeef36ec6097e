package io.drpml.cli.soak;

import io.drpml.Communicator;
import io.drpml.MessageBuffer;
import io.drpml.Request;
import io.drpml.Status;
import io.drpml.TruncatedMessageException;
import io.drpml.faultinject.check.DeliveryChecker;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** Receives and checks the soak's messages from one rank. */
final class Inflow {
  private final Communicator world;
  private final Traffic traffic;
  private final int source;
  private final DeliveryChecker checker;
  private final Deque<Posted> posted = new ArrayDeque<>();
  private long firstSequence;
  private int roundMessages;
  private long verifiedMessages;
  private long verifiedBytes;

  private record Posted(Request request, ByteBuffer space) {}

  Inflow(Communicator world, Traffic traffic, int source, Consumer<String> violations) {
    this.world = world;
    this.traffic = traffic;
    this.source = source;
    checker =
        new DeliveryChecker(
            source + " -> " + world.rank(),
            sequence -> traffic.payload(source, world.rank(), sequence),
            violations);
  }

  long verifiedMessages() {
    return verifiedMessages;
  }

  long verifiedBytes() {
    return verifiedBytes;
  }

  /** Every receive takes any tag, so only the order of arrival puts a message in its place. */
  void postRound(ByteBuffer arena) {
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
  }

  void checkRound(Duration patience) {
    while (checkNext(patience)) {
      if (posted.isEmpty()) {
        post(ByteBuffer.allocate(0));
      }
    }
    posted.forEach(unfilled -> unfilled.request().cancel());
    posted.clear();
    firstSequence += roundMessages;
    checker.onSentSoFar(firstSequence);
  }

  /** Returns false at the end of the round. */
  private boolean checkNext(Duration patience) {
    Posted next = posted.removeFirst();
    Status status;
    ByteBuffer data;
    try {
      status = next.request().await(patience);
      data = next.space().slice(0, (int) status.bytes());
    } catch (TruncatedMessageException e) {
      status = e.status();
      data = next.space();
    }
    if (status.tag() == Outflow.END_OF_ROUND) {
      return false;
    }
    if (checker.onMessage(firstSequence + status.tag(), data, status.bytes())) {
      verifiedMessages++;
      verifiedBytes += status.bytes();
    }
    return true;
  }

  private void post(ByteBuffer space) {
    posted.addLast(
        new Posted(world.irecv(MessageBuffer.of(space), source, Communicator.ANY_TAG), space));
  }
}
