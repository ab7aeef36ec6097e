package io.drpml.cli.soak;

import io.drpml.Communicator;
import io.drpml.Counters;
import io.drpml.Job;
import io.drpml.MessageBuffer;
import io.drpml.Request;
import io.drpml.Setting;
import io.drpml.transport.MonotonicClock;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One rank's part in a soak. In each round it exchanges messages with a few others, taking all in
 * turn; then rank 0 adds up the totals and says whether to go on.
 */
final class Soak {
  /** Bounds a rank's memory, whatever the job's size: each partner needs a 16 MiB arena. */
  private static final int PARTNERS = 3;

  /** A round takes seconds at worst, and a dead peer is reported sooner than this. */
  private static final int PATIENCE_IN_PEER_TIMEOUTS = 20;

  private static final int MAX_VIOLATIONS_SHOWN = 10;
  private static final int GO_ON = 0;
  private static final int STOP = 1;

  private final Job job;
  private final Communicator world;
  private final Communicator control;
  private final Consumer<String> violations;
  private final Duration patience;
  private final List<Outflow> outflows;
  private final List<Inflow> inflows;
  private final List<ByteBuffer> arenas;
  private long nextTurn;
  private long wrong;

  Soak(Job job, Consumer<String> violations) {
    this.job = job;
    this.violations = violations;
    world = job.world();
    control = world.duplicate();
    patience = job.settings().get(Setting.PEER_TIMEOUT).multipliedBy(PATIENCE_IN_PEER_TIMEOUTS);
    Traffic traffic = new Traffic(job.settings().get(Setting.SEED));
    outflows =
        IntStream.range(0, world.size())
            .mapToObj(rank -> new Outflow(world, traffic, rank))
            .toList();
    inflows =
        IntStream.range(0, world.size())
            .mapToObj(rank -> new Inflow(world, traffic, rank, this::onViolation))
            .toList();
    arenas =
        Stream.generate(() -> ByteBuffer.allocateDirect(Traffic.MAX_BYTES))
            .limit(Math.min(PARTNERS, distances()))
            .toList();
  }

  /** Rank 0 is told the job's totals after each round; the last ones it is told are final. */
  void run(Duration duration, BiConsumer<Duration, Totals> progress) {
    world.barrier();
    long startNanos = MonotonicClock.nowNanos();
    boolean more = true;
    while (more) {
      exchangeRound();
      if (world.rank() == 0) {
        Totals totals = gatherTotals();
        Duration elapsed = Duration.ofNanos(MonotonicClock.nowNanos() - startNanos);
        more = elapsed.compareTo(duration) < 0 || nextTurn < distances();
        for (int rank = 1; rank < world.size(); rank++) {
          control.send(MessageBuffer.empty(), rank, more ? GO_ON : STOP);
        }
        progress.accept(elapsed, totals);
      } else {
        control.send(MessageBuffer.of(ownTotals().encode()), 0, 0);
        more = control.recv(MessageBuffer.empty(), 0, Communicator.ANY_TAG).tag() == GO_ON;
      }
    }
  }

  /**
   * Receives are posted before any send can block, so ranks cannot wait for each other in a ring.
   */
  private void exchangeRound() {
    int size = world.size();
    List<Inflow> receiving = new ArrayList<>();
    List<Outflow> sending = new ArrayList<>();
    for (ByteBuffer arena : arenas) {
      int distance = 1 + (int) (nextTurn++ % distances());
      Inflow inflow = inflows.get((world.rank() + size - distance) % size);
      inflow.postRound(arena);
      receiving.add(inflow);
      sending.add(outflows.get((world.rank() + distance) % size));
    }
    List<Request> sends = new ArrayList<>();
    sending.forEach(outflow -> outflow.sendRound(sends));
    receiving.forEach(inflow -> inflow.checkRound(patience));
    sends.forEach(send -> send.await(patience));
  }

  /** How many ranks there are to send to. A lone rank sends to itself. */
  private int distances() {
    return Math.max(1, world.size() - 1);
  }

  private Totals gatherTotals() {
    Totals totals = ownTotals();
    ByteBuffer encoded = ByteBuffer.allocate(Totals.ENCODED_BYTES);
    for (int rank = 1; rank < world.size(); rank++) {
      control.recv(MessageBuffer.of(encoded.clear()), rank, 0);
      totals = totals.plus(Totals.decode(encoded));
    }
    return totals;
  }

  private Totals ownTotals() {
    Counters counters = job.counters();
    return new Totals(
        inflows.stream().mapToLong(Inflow::verifiedMessages).sum(),
        inflows.stream().mapToLong(Inflow::verifiedBytes).sum(),
        wrong,
        counters.retransmitted(),
        counters.checksumFailures(),
        Totals.byKind(job::injected));
  }

  private void onViolation(String violation) {
    if (++wrong <= MAX_VIOLATIONS_SHOWN) {
      violations.accept(violation);
    }
  }
}
