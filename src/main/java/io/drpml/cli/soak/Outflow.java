package io.drpml.cli.soak;

import io.drpml.Communicator;
import io.drpml.MessageBuffer;
import io.drpml.Request;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The soak's messages to one rank, a round at a time. A message's tag is its place in the round.
 */
final class Outflow {
  /** The tag of the empty message that ends a round; by it, a missing message is not a hang. */
  static final int END_OF_ROUND = Traffic.ROUND_MESSAGES;

  private final Communicator world;
  private final Traffic traffic;
  private final int destination;
  private final Deque<Request> started = new ArrayDeque<>();
  private List<Traffic.Message> round = List.of();
  private int tag;
  private long nextSequence;

  Outflow(Communicator world, Traffic traffic, int destination) {
    this.world = world;
    this.traffic = traffic;
    this.destination = destination;
  }

  void beginRound() {
    round = traffic.round(world.rank(), destination, nextSequence);
    tag = 0;
  }

  /** Starts sends up to one that goes alone, unless some are still under way. */
  void startMore() {
    for (boolean more = started.isEmpty(); more && tag <= round.size(); tag++) {
      if (tag == round.size()) {
        started.addLast(world.isend(MessageBuffer.empty(), destination, END_OF_ROUND));
      } else {
        Traffic.Message message = round.get(tag);
        ByteBuffer payload = traffic.payload(world.rank(), destination, nextSequence++);
        ByteBuffer data =
            message.onHeap() ? ByteBuffer.allocate(message.bytes()).put(payload).flip() : payload;
        started.addLast(world.isend(MessageBuffer.of(data), destination, tag, message.mode()));
        more = !message.holdsBackNext();
      }
    }
  }

  /** Null when none is left. */
  @Nullable Request takeStarted() {
    return started.pollFirst();
  }
}
