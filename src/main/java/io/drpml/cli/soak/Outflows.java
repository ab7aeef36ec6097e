package io.drpml.cli.soak;

import io.drpml.Communicator;
import io.drpml.Request;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** A rank's sending: a few of the rounds that it was asked for at a time, in the order asked. */
final class Outflows {
  private static final int ROUNDS_AT_ONCE = 3;

  private final Agenda agenda;
  private final Members members;
  private final List<Outflow> byDestination;
  private final BitSet busy = new BitSet();
  private long sendsEnded;

  Outflows(Communicator world, Traffic traffic, Agenda agenda, Members members) {
    this.agenda = agenda;
    this.members = members;
    byDestination =
        IntStream.range(0, world.size())
            .mapToObj(rank -> new Outflow(world, traffic, rank))
            .toList();
  }

  boolean isIdle() {
    return busy.isEmpty();
  }

  long sendsEnded() {
    return sendsEnded;
  }

  void startRounds() {
    for (Integer destination;
        busy.cardinality() < ROUNDS_AT_ONCE && (destination = members.nextAsker(busy)) != null; ) {
      start(destination);
    }
  }

  private void start(int destination) {
    busy.set(destination);
    byDestination.get(destination).beginRound();
    follow(destination);
  }

  private void follow(int destination) {
    Outflow outflow = byDestination.get(destination);
    members.attempt(destination, outflow::startMore);
    Request send = outflow.takeStarted();
    if (send == null) {
      busy.clear(destination);

      return;
    }
    agenda.when(
        send,
        () -> {
          sendsEnded++;
          members.attempt(destination, send::await);
          follow(destination);
        });
  }
}
