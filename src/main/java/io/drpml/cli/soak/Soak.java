package io.drpml.cli.soak;

import com.google.common.math.LongMath;
import io.drpml.Communicator;
import io.drpml.Job;
import io.drpml.Setting;
import io.drpml.WaitTimeoutException;
import io.drpml.faultinject.FaultPlan;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * One rank's part in a soak. It runs rounds until its time is up, says that it is done, serves the
 * others until they are, and then swaps totals with all that are left.
 */
final class Soak {
  /** A round takes seconds at worst, and a dead peer is reported sooner than this. */
  private static final int PATIENCE_IN_PEER_TIMEOUTS = 20;

  /** Keeps the log of a soak of days to this many lines. */
  private static final int MAX_PROGRESS_LINES = 1000;

  private static final long SECOND_NANOS = 1_000_000_000;

  private final Job job;
  private final SoakPlan plan;
  private final Ledger ledger;
  private final PrintStream log;
  private final Agenda agenda;
  private final Members members;
  private final Preflight preflight;
  private final Inflows inflows;
  private final Outflows outflows;
  private final long startNanos;
  private final long patienceNanos;
  private long nextSecondNanos = SECOND_NANOS;
  private long nextLineNanos = SECOND_NANOS;
  private long progressSeen;
  private long stalledSinceNanos;
  private boolean sharesTotals = true;

  Soak(Job job, SoakPlan plan, Ledger ledger, PrintStream log) {
    this.job = job;
    this.plan = plan;
    this.ledger = ledger;
    this.log = log;
    Communicator world = job.world();
    Traffic traffic = new Traffic(job.settings().get(Setting.SEED), plan);
    agenda = new Agenda(world);
    members = new Members(world.duplicate(), agenda, ledger);
    preflight = new Preflight(job, members, ledger);
    inflows = new Inflows(job, plan, traffic, agenda, members, ledger);
    outflows = new Outflows(world, traffic, agenda, members);
    patienceNanos =
        LongMath.saturatedMultiply(
            job.settings().get(Setting.PEER_TIMEOUT).toNanos(), PATIENCE_IN_PEER_TIMEOUTS);
    startNanos = job.now().toNanos();
  }

  Summary run(BooleanSupplier stopAsked) {
    while (wantsRounds() || !inflows.isIdle()) {
      if (stopAsked.getAsBoolean()) {
        members.askAllToStop();
      } else if (wantsRounds()) {
        inflows.startRounds(elapsedNanos(), isTimeUp());
      }
      step();
    }
    // All injection ends before any rank takes its last count, so none of it passes for natural.
    job.setFaults(FaultPlan.NONE);
    members.sayDone();
    while (!members.areOthersDone() || !outflows.isIdle()) {
      step();
    }
    preflight.review(elapsedNanos());
    sharesTotals = false;
    members.shareTotals(ledger.totals(), true);
    while (!members.areOthersFinished()) {
      step();
    }
    members.noteOwnTotals(ledger.totals());
    return summary(members.lostToAll());
  }

  boolean wasStopped() {
    return members.isStopAsked();
  }

  /** Even the shortest soak crosses every link of its pattern. */
  private boolean wantsRounds() {
    return !members.isStopAsked() && !members.isAlone() && (!isTimeUp() || !inflows.hasHeardAll());
  }

  private boolean isTimeUp() {
    return elapsedNanos() >= plan.durationNanos();
  }

  private void step() {
    outflows.startRounds();
    agenda.runDue();
    long nowNanos = elapsedNanos();
    long progress = ledger.messages() + outflows.sendsEnded();
    // A rank with no round of its own waits on others, which keep their own watch.
    if ((inflows.isIdle() && outflows.isIdle()) || progress != progressSeen) {
      progressSeen = progress;
      stalledSinceNanos = nowNanos;
    } else if (nowNanos - stalledSinceNanos > patienceNanos) {
      throw new WaitTimeoutException(
          "The soak has stood still for "
              + PATIENCE_IN_PEER_TIMEOUTS
              + " times peer.timeout.\n"
              + job.describe());
    }
    if (nowNanos >= nextSecondNanos && sharesTotals) {
      nextSecondNanos = nowNanos + SECOND_NANOS;
      preflight.review(nowNanos);
      members.shareTotals(ledger.totals(), false);
      showProgress(nowNanos);
    }
  }

  private void showProgress(long nowNanos) {
    if (nowNanos >= nextLineNanos && members.leader() == job.world().rank()) {
      nextLineNanos = nowNanos + plan.durationNanos() / MAX_PROGRESS_LINES;
      log.println(summary(List.of()).progressLine());
    }
  }

  private Summary summary(List<Integer> lostRanks) {
    return new Summary(
        job.world().size(),
        job.settings().get(Setting.TRANSPORT),
        Duration.ofNanos(elapsedNanos()),
        members.jobTotals(),
        lostRanks,
        plan.failOnCorruption());
  }

  private long elapsedNanos() {
    return job.now().toNanos() - startNanos;
  }
}
