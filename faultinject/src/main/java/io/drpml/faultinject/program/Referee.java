package io.drpml.faultinject.program;

import static io.drpml.transport.Transport.NEVER;

import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import io.drpml.PeerFailedException;
import io.drpml.Quantities;
import io.drpml.Setting;
import io.drpml.faultinject.program.Outcome.Ending;
import io.drpml.faultinject.sim.Activity;
import io.drpml.faultinject.sim.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Decides when a run is over, and why. */
final class Referee {
  /** As in the launcher: time for the other ranks to report the same failure, or its cause. */
  private static final long GRACE_NANOS = 500_000_000;

  private static final long CHECK_NANOS = 500_000_000;

  /** On sound links, the engine has ended every wait that it can end by itself within this time. */
  private static final long SETTLING_NANOS = 3_000_000_000L;

  /** Neither a script that keeps scheduling itself nor a huge time-out delays a verdict longer. */
  private static final long MAX_DELAY_NANOS = Duration.ofHours(1).toNanos();

  private final Simulation sim;
  private final Scheduler scheduler;
  private final Map<Integer, Throwable> thrown = new LinkedHashMap<>();
  private Ending ending = Ending.FINISHED;
  private String headline = "";
  private int abortStatus;
  private int living;

  private final Sign freshFragments = new Sign();
  private final Sign fragments = new Sign();
  private final Sign mishaps = new Sign();

  /** A count, and when it was last seen to change. */
  private final class Sign {
    long count;
    long nanos;

    long stillFor(long newCount) {
      nanos = newCount == count ? Math.max(nanos, lastStirNanos()) : sim.nowNanos();
      count = newCount;
      return sim.nowNanos() - nanos;
    }
  }

  Referee(Simulation sim, Scheduler scheduler) {
    this.sim = sim;
    this.scheduler = scheduler;
    living = sim.size();
    sim.onCrash(
        rank -> {
          if (--living == 0) {
            scheduler.stop();
          }
        });
    sim.scheduleChore(CHECK_NANOS, this::check);
  }

  void limitTo(Duration limit) {
    sim.scheduleChore(
        limit.toNanos(),
        () ->
            end(
                Ending.STALLED,
                "The job is not over after " + Quantities.format(limit) + " of virtual time."));
  }

  void onThrown(int rank, Throwable failure) {
    thrown.putIfAbsent(rank, failure);
    ending = Ending.THREW;
    sim.scheduleChore(sim.nowNanos() + GRACE_NANOS, scheduler::stop);
  }

  /** The rank threw, and then the run ended while it closed. The exception is the likely cause. */
  void onThrownBeforeEnd(int rank, Throwable failure) {
    thrown.putIfAbsent(rank, failure);
    ending = Ending.THREW;
    headline = "";
  }

  void onAbort(int rank, int status) {
    abortStatus = status;
    end(Ending.ABORTED, "Rank " + rank + " aborted the job with status " + status + ".");
  }

  void end(Ending why, String sentence) {
    if (ending == Ending.FINISHED) {
      ending = why;
      headline = sentence;
    }
    scheduler.stop();
  }

  /** Unwinds the fibers that are left. */
  Outcome conclude() {
    Report report = new Report(sim, scheduler.fibers);
    scheduler.unwind();
    Map<Integer, Throwable> causesFirst =
        new LinkedHashMap<>(Maps.filterValues(thrown, e -> !isLostPeer(e)));
    causesFirst.putAll(thrown);
    List<String> lines = new ArrayList<>(headline.isEmpty() ? List.of() : List.of(headline));
    lines.addAll(Report.ofThrown(causesFirst));
    if (ending == Ending.DEADLOCKED || ending == Ending.STALLED) {
      lines.addAll(report.ofWaits());
    }
    return new Outcome(
        ending,
        String.join("\n", lines),
        Duration.ofNanos(scheduler.lastRunNanos()),
        Collections.unmodifiableMap(causesFirst),
        abortStatus);
  }

  private static boolean isLostPeer(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(PeerFailedException.class::isInstance);
  }

  /**
   * Waiting ranks ping each other for ever, so rest is told by what else moves. While faults
   * strike, or a rank is paused or silently gone, a peer's time-out may still end a wait.
   */
  private void check() {
    sim.scheduleChore(sim.nowNanos() + CHECK_NANOS, this::check);
    if (sim.nowNanos() - scheduler.lastRunNanos() < CHECK_NANOS
        || scheduler.fibers.stream().anyMatch(this::willWakeByItself)) {
      return;
    }
    Activity activity = sim.activity();
    long settling = SETTLING_NANOS + activity.lullNanos();
    long patience = settling + 2 * Math.min(longestTimeoutNanos(), MAX_DELAY_NANOS / 2);
    boolean fruitless = freshFragments.stillFor(activity.freshFragments()) >= patience;
    long withoutFragments = fragments.stillFor(activity.fragments());
    long withoutMishaps = mishaps.stillFor(activity.mishaps());
    String time =
        String.format(Locale.ROOT, "%.6f s of virtual time", scheduler.lastRunNanos() / 1e9);
    if (withoutFragments >= settling && (fruitless || withoutMishaps >= settling)) {
      end(
          Ending.DEADLOCKED,
          "Deadlock at " + time + ": every rank waits, and no message is on its way.");
    } else if (fruitless) {
      end(
          Ending.STALLED,
          "No progress since " + time + ", though fragments are still being sent again.");
    }
  }

  private long longestTimeoutNanos() {
    return IntStream.range(0, sim.size())
        .mapToLong(rank -> sim.settings(rank).get(Setting.PEER_TIMEOUT).toNanos())
        .max()
        .orElseThrow();
  }

  /** When a rank last ran, or when the script's last action runs, which may be yet to come. */
  private long lastStirNanos() {
    long ran = scheduler.lastRunNanos();
    return Longs.constrainToRange(sim.lastActionNanos(), ran, ran + MAX_DELAY_NANOS);
  }

  private boolean willWakeByItself(Fiber fiber) {
    return fiber.deadline != NEVER
        && fiber.process.isAlive()
        && !sim.isPaused(fiber.process.rank());
  }
}
