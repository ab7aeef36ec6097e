package io.drpml.cli.soak;

import io.drpml.Communicator;
import io.drpml.MessageBuffer;
import io.drpml.Request;
import java.nio.ByteBuffer;
import java.util.List;

/** The soak's messages to one rank. A message's tag is its place in the round. */
final class Outflow {
  /** The tag of the empty message that ends a round; by it, a missing message is not a hang. */
  static final int END_OF_ROUND = Traffic.ROUND_MESSAGES;

  private final Communicator world;
  private final Traffic traffic;
  private final int destination;
  private long nextSequence;

  Outflow(Communicator world, Traffic traffic, int destination) {
    this.world = world;
    this.traffic = traffic;
    this.destination = destination;
  }

  /** Adds the requests that are still to be waited for. */
  void sendRound(List<Request> pending) {
    List<Traffic.Message> round = traffic.round(world.rank(), destination, nextSequence);
    for (int tag = 0; tag < round.size(); tag++) {
      Traffic.Message message = round.get(tag);
      ByteBuffer payload = traffic.payload(world.rank(), destination, nextSequence++);
      MessageBuffer data =
          MessageBuffer.of(
              message.onHeap()
                  ? ByteBuffer.allocate(message.bytes()).put(payload).flip()
                  : payload);
      switch (message.mode()) {
        case ISEND -> pending.add(world.isend(data, destination, tag));
        case ISSEND -> pending.add(world.issend(data, destination, tag));
        case SEND -> world.send(data, destination, tag);
        case SSEND -> world.ssend(data, destination, tag);
      }
    }
    pending.add(world.isend(MessageBuffer.empty(), destination, END_OF_ROUND));
  }
}
