package io.drpml.cli.soak;

import io.drpml.Communicator;
import io.drpml.Request;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** A rank's sending: a few of the rounds that it was asked for at a time, in the order asked. */
final class Outflows {
  private static final int ROUNDS_AT_ONCE = 3;

  private final Agenda agenda;
  private final Members members;
  private final List<Outflow> byDestination;
  private int rounds;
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
    return rounds == 0;
  }

  long sendsEnded() {
    return sendsEnded;
  }

  void startRounds() {
    for (Integer destination;
        rounds < ROUNDS_AT_ONCE && (destination = members.nextAsker()) != null; ) {
      start(destination);
    }
  }

  private void start(int destination) {
    List<Request> sends = new ArrayList<>();
    members.attempt(destination, () -> byDestination.get(destination).sendRound(sends));
    rounds++;
    follow(destination, sends.iterator());
  }

  private void follow(int destination, Iterator<Request> sends) {
    if (!sends.hasNext()) {
      rounds--;
      return;
    }
    Request send = sends.next();
    agenda.when(
        send,
        () -> {
          sendsEnded++;
          members.attempt(destination, send::await);
          follow(destination, sends);
        });
  }
}
