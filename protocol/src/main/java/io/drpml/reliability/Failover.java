package io.drpml.reliability;

import static io.drpml.transport.Transport.NEVER;

import io.drpml.Counter;
import io.drpml.PathStatus.State;
import io.drpml.transport.Rail;
import java.util.Arrays;

/**
 * Chooses which of a link's paths carry its fragments: the healthy ones of the lowest tier. A path
 * is only ever judged against another, so a peer's pause or a fault of all rails changes nothing,
 * and some path always carries.
 */
final class Failover {
  /** While the link is busy, paths are judged this often, and the idle ones pinged. */
  private static final long REVIEW_NANOS = 10_000_000;

  /** A path is dead when another has answered this long after its first unanswered frame. */
  private static final long MIN_PATIENCE_NANOS = 20_000_000;

  private static final double DAMAGING_SHARE = 0.15;

  /** Either count is enough to tell that share from a third of it. */
  private static final int FAILURES_TO_JUDGE = 16;

  private static final int FRAGMENTS_TO_JUDGE = 256;

  /** Only fragments show whether damage has ended, so a path gets some again after this time. */
  private static final long MIN_BENCH_NANOS = 250_000_000;

  private static final long MAX_BENCH_NANOS = 1_000_000_000;

  private static final class Health {
    final Path path;
    final int tier;
    long silentAtNanos = -1;
    long benchEndNanos;
    long benchNanos = MIN_BENCH_NANOS;
    double failureShare;
    long fragmentsJudged;
    long failuresJudged;

    Health(Path path, int tier) {
      this.path = path;
      this.tier = tier;
    }

    boolean isSilent() {
      return silentAtNanos > path.silence.lastAnswerNanos();
    }

    boolean answers() {
      return path.silence.everAnswered() && !isSilent();
    }

    boolean isBenched() {
      return benchEndNanos != 0;
    }

    void startCounting() {
      fragmentsJudged = path.counts.fragmentsSent;
      failuresJudged = path.counts.failures();
    }
  }

  private final Health[] paths;
  private final Port port;
  private long nextReviewNanos;

  Failover(Path[] all, Port port) {
    paths =
        Arrays.stream(all)
            .map(path -> new Health(path, port.rails.get(path.rail).tier()))
            .toArray(Health[]::new);
    this.port = port;
  }

  /** Matters only while the link has something to deliver. */
  long deadline() {
    return nextReviewNanos;
  }

  /** Comes before the path takes the ACK. One that is back should not wait for the next review. */
  void onAck(int rail) {
    if (!paths[rail].answers()) {
      nextReviewNanos = 0;
    }
  }

  void review(long nowNanos) {
    long latestAnswerNanos = -1;
    for (Health health : paths) {
      latestAnswerNanos = Math.max(latestAnswerNanos, health.path.silence.lastAnswerNanos());
    }
    for (Health health : paths) {
      Path path = health.path;
      long patienceNanos = Math.max(MIN_PATIENCE_NANOS, 2 * path.probes.intervalNanos(0));
      if (path.silence.sinceNanos() <= latestAnswerNanos - patienceNanos) {
        health.silentAtNanos = nowNanos;
      }
      if (health.isSilent()) {
        path.evacuate();
      }
      judgeDamage(nowNanos, health);
      if (nowNanos - path.silence.lastAskedNanos() >= REVIEW_NANOS || nextReviewNanos == 0) {
        pingUnlessBusy(path);
      }
    }
    choose();
    nextReviewNanos = nowNanos + REVIEW_NANOS;
  }

  State stateOf(int rail) {
    Health health = paths[rail];
    if (health.isSilent()) {
      return State.SILENT;
    }
    return health.path.carries ? State.ACTIVE : health.isBenched() ? State.DAMAGING : State.STANDBY;
  }

  private static void pingUnlessBusy(Path path) {
    if (!path.carries || path.sendDeadline() == NEVER) {
      path.ping();
    }
  }

  private void judgeDamage(long nowNanos, Health health) {
    if (health.isBenched()) {
      health.benchEndNanos = nowNanos < health.benchEndNanos ? health.benchEndNanos : 0;
      health.startCounting();
      return;
    }
    long fragments = health.path.counts.fragmentsSent - health.fragmentsJudged;
    long failures = health.path.counts.failures() - health.failuresJudged;
    if (failures < FAILURES_TO_JUDGE && fragments < FRAGMENTS_TO_JUDGE) {
      return;
    }
    health.failureShare = (double) failures / Math.max(failures, fragments);
    health.startCounting();
    if (health.failureShare > DAMAGING_SHARE && hasBetterThan(health)) {
      health.benchEndNanos = nowNanos + health.benchNanos;
      health.benchNanos = Math.min(MAX_BENCH_NANOS, 2 * health.benchNanos);
    } else {
      health.benchNanos = MIN_BENCH_NANOS;
    }
  }

  private boolean hasBetterThan(Health bad) {
    for (Health other : paths) {
      if (other.answers() && !other.isBenched() && other.failureShare < bad.failureShare / 2) {
        return true;
      }
      // What is remembered of an unused path fades, so that it gets another chance.
      other.failureShare *= other.path.carries ? 1 : 0.99;
    }
    return false;
  }

  private void choose() {
    int best = Integer.MAX_VALUE;
    for (Health health : paths) {
      best = Math.min(best, orderOf(health));
    }
    for (Health health : paths) {
      boolean carries = best == Integer.MAX_VALUE ? health.path.carries : orderOf(health) == best;
      if (health.path.carries && !carries && orderOf(health) != health.tier) {
        port.tally().count(Counter.RAILS_LEFT);
      }
      if (health.path.carries != carries) {
        health.path.carries = carries;
        port.tracer.onRailChange(health.path.peer, health.path.rail, stateOf(health.path.rail));
      }
    }
  }

  /** A damaging path is still better than none. */
  private static int orderOf(Health health) {
    return health.answers() || (health.path.carries && !health.isSilent())
        ? health.tier + (health.isBenched() ? Rail.MAX_RAILS : 0)
        : Integer.MAX_VALUE;
  }
}
