package io.drpml.cli.soak;

import io.drpml.Communicator;
import io.drpml.Job;
import io.drpml.Setting;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A rank's receiving. It posts a round's receives and only then asks the source for it, so memory
 * is bounded whatever the job's size, ranks cannot wait for each other in a ring, and one that is
 * slow or lost holds up only its own rounds.
 */
final class Inflows {
  private static final int ROUNDS_AT_ONCE = 3;
  private static final int INCAST_BYTES = 48 << 20;

  private final Communicator world;
  private final SoakPlan plan;
  private final Traffic traffic;
  private final Agenda agenda;
  private final Members members;
  private final List<Inflow> bySource;
  private final SplittableRandom random;
  private final Deque<ByteBuffer> freeArenas = new ArrayDeque<>();
  private final int mostRounds;
  private List<Integer> sources = List.of();
  private int lostSeen = -1;
  private int rounds;
  private int turn;
  private long nextRoundNanos;

  Inflows(Job job, SoakPlan plan, Traffic traffic, Agenda agenda, Members members, Ledger ledger) {
    this.plan = plan;
    this.traffic = traffic;
    this.agenda = agenda;
    this.members = members;
    world = job.world();
    bySource =
        IntStream.range(0, world.size())
            .mapToObj(rank -> new Inflow(world, traffic, rank, ledger))
            .toList();
    random = new SplittableRandom(job.settings().get(Setting.SEED) + world.rank());
    mostRounds =
        plan.pattern() == TrafficPattern.INCAST
            ? INCAST_BYTES / Math.max(1, traffic.arenaBytes())
            : ROUNDS_AT_ONCE;
  }

  boolean isIdle() {
    return rounds == 0;
  }

  /** Whether every rank that should send here has. */
  boolean hasHeardAll() {
    return sources().stream().allMatch(source -> bySource.get(source).hasHadRound());
  }

  /** Starts as many rounds as there is room for, if need be only with ranks that have had none. */
  void startRounds(long nowNanos, boolean onlyFirstRounds) {
    List<Integer> candidates = sources();
    for (int tries = 0;
        tries < candidates.size() && rounds < mostRounds && nowNanos >= nextRoundNanos;
        tries++) {
      turn =
          plan.pattern() == TrafficPattern.RANDOM
              ? random.nextInt(candidates.size())
              : (turn + 1) % candidates.size();
      int source = candidates.get(turn);
      Inflow inflow = bySource.get(source);
      if (members.hasGreeted(source)
          && !inflow.isInRound()
          && !(onlyFirstRounds && inflow.hasHadRound())) {
        start(nowNanos, source, inflow);
      }
    }
  }

  private void start(long nowNanos, int source, Inflow inflow) {
    ByteBuffer arena =
        freeArenas.isEmpty()
            ? ByteBuffer.allocateDirect(traffic.arenaBytes())
            : freeArenas.removeLast();
    rounds++;
    int bytes = inflow.postRound(arena);
    if (plan.bytesPerSecond() > 0) {
      nextRoundNanos =
          Math.max(nextRoundNanos, nowNanos - 100_000_000)
              + (long) (bytes * 1e9 / (double) plan.bytesPerSecond());
    }
    members.askForRound(source);
    agenda.when(inflow.next(), () -> check(source, inflow, arena));
  }

  private void check(int source, Inflow inflow, ByteBuffer arena) {
    if (!members.attempt(source, inflow::checkNext)) {
      inflow.dropRound();
    }
    if (inflow.isInRound()) {
      agenda.when(inflow.next(), () -> check(source, inflow, arena));
    } else {
      freeArenas.addLast(arena);
      rounds--;
    }
  }

  private List<Integer> sources() {
    if (lostSeen != members.lostCount()) {
      lostSeen = members.lostCount();
      sources = plan.pattern().sourcesOf(world.rank(), world.size(), members::isLost);
    }
    return sources;
  }
}
