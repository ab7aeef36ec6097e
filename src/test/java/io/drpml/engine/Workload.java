package io.drpml.engine;

import io.drpml.Communicator;
import io.drpml.MessageBuffer;
import io.drpml.Request;
import io.drpml.Status;
import io.drpml.faultinject.check.DeliveryChecker;
import io.drpml.faultinject.check.Payloads;
import io.drpml.faultinject.sim.Simulation;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Messages between simulated ranks, and what is wrong with how they were delivered. */
record Workload(int ranks, List<Message> messages) {
  private static final int MAX_BYTES = 150_000;
  private static final Payloads PAYLOADS = new Payloads(1, MAX_BYTES);

  /** Ranks are taken modulo the job's size, so that both can shrink. */
  record Message(
      int source,
      int destination,
      int bytes,
      boolean synchronous,
      boolean postedFirst,
      int pauseMicros) {}

  private record Receive(int source, int destination, ByteBuffer space, Request request) {}

  static Arbitrary<Workload> arbitrary() {
    Arbitrary<Integer> rank = Arbitraries.integers().between(0, 3);
    Arbitrary<Integer> bytes =
        Arbitraries.oneOf(
            Arbitraries.integers().between(0, 100),
            Arbitraries.integers().between(0, 5000),
            Arbitraries.integers().between(0, MAX_BYTES));
    Arbitrary<Boolean> flag = Arbitraries.of(false, true);
    Arbitrary<Message> message =
        Combinators.combine(rank, rank, bytes, flag, flag, Arbitraries.of(0, 1, 30, 500))
            .as(Message::new);
    return Combinators.combine(
            Arbitraries.integers().between(2, 4), message.list().ofMinSize(1).ofMaxSize(40))
        .as(Workload::new);
  }

  /** Runs under the simulation's faults, heals it, and then demands that everything finishes. */
  List<String> runThenHeal(Simulation sim, Duration faultyTime) {
    List<Request> sends = new ArrayList<>();
    List<Receive> receives = new ArrayList<>();
    List<Message> unposted = new ArrayList<>();
    int[][] sent = new int[ranks][ranks];
    Map<List<Integer>, ByteBuffer> meant = new HashMap<>();
    for (Message message : messages) {
      int source = message.source() % ranks;
      int destination = message.destination() % ranks;
      int sequence = sent[source][destination]++;
      ByteBuffer payload = PAYLOADS.of(source, destination, sequence, message.bytes());
      meant.put(List.of(source, destination, sequence), payload);
      unposted.add(message);
      if (message.postedFirst()) {
        post(sim, unposted, receives);
      }
      Communicator world = sim.world(source);
      MessageBuffer data = MessageBuffer.of(payload);
      sends.add(
          message.synchronous()
              ? world.issend(data, destination, sequence)
              : world.isend(data, destination, sequence));
      sim.runFor(Duration.ofNanos(1000L * message.pauseMicros()));
    }
    post(sim, unposted, receives);
    sim.runFor(faultyTime);
    sim.heal();

    List<String> violations = new ArrayList<>();
    Map<List<Integer>, DeliveryChecker> checkers = new HashMap<>();
    for (Receive receive : receives) {
      Status status = receive.request().await(Duration.ofSeconds(5));
      checkers
          .computeIfAbsent(
              List.of(receive.source(), receive.destination()),
              link ->
                  new DeliveryChecker(
                      link.toString(),
                      n -> meant.get(List.of(link.get(0), link.get(1), (int) n)),
                      violations::add))
          .onMessage(status.tag(), receive.space().limit((int) status.bytes()), status.bytes());
    }
    checkers.forEach((link, checker) -> checker.onSentSoFar(sent[link.get(0)][link.get(1)]));
    sends.forEach(send -> send.await(Duration.ofSeconds(5)));
    return violations;
  }

  long bytes() {
    return messages.stream().mapToLong(Message::bytes).sum();
  }

  private void post(Simulation sim, List<Message> unposted, List<Receive> receives) {
    for (Message message : unposted) {
      int source = message.source() % ranks;
      int destination = message.destination() % ranks;
      ByteBuffer space = ByteBuffer.allocate(message.bytes());
      receives.add(
          new Receive(
              source,
              destination,
              space,
              sim.world(destination).irecv(MessageBuffer.of(space), source, Communicator.ANY_TAG)));
    }
    unposted.clear();
  }
}
