package io.drpml.cli.records;

import io.drpml.PathStatus;
import io.drpml.cli.records.Sample.Injected;

/** Draws from every sample of one path what a few rows, far apart, would no longer show. */
final class PathWatch {
  /** A longer wait for a sample is this rank's own pause, in which it could hear nothing. */
  private static final long MAX_STEP_MILLIS = 1500;

  private PathStatus path;
  private Injected faults;
  private long time;
  private PathStatus intervalStart;
  private long intervalStartTime;
  private long firstFailure;
  private Stretch current = Stretch.NONE;
  private Stretch worst = Stretch.NONE;
  private Spells outages = Spells.NONE;
  private Spells blackouts = Spells.NONE;

  PathWatch(long time, PathStatus path, Injected faults) {
    this.path = path;
    this.faults = faults;
    this.time = time;
    intervalStart = path;
    intervalStartTime = time;
  }

  boolean hasHeardMore(PathStatus next) {
    return arrivals(next) > arrivals(path);
  }

  /**
   * Returns whether there is news that should be written at once.
   *
   * @param awaited whether the peer still has to answer. The spells stay as they are once not
   * @param peerHeard on any rail, since the last sample
   */
  boolean take(long now, PathStatus next, Injected nextFaults, boolean awaited, boolean peerHeard) {
    long before = milestones();
    if (firstFailure == 0 && next.checksumFailures() > 0) {
      firstFailure = now;
    }
    long step = Math.min(now - time, MAX_STEP_MILLIS);
    if (awaited && step > 0 && next.state() != PathStatus.State.FAILED) {
      outages =
          isQuiet(next, peerHeard)
              ? outages.extended(time, step)
              : outages.ended(Spells.MIN_OUTAGE_MILLIS);
      blackouts =
          isSmothered(next, nextFaults)
              ? blackouts.extended(time, step)
              : blackouts.ended(Spells.MIN_BLACKOUT_MILLIS);
    } else if (!awaited) {
      outages = outages.ended(Spells.MIN_OUTAGE_MILLIS);
    }
    path = next;
    faults = nextFaults;
    time = now;
    return milestones() != before;
  }

  /** Judges the loss since the last call. */
  void endInterval() {
    long sent = path.fragmentsSent() - intervalStart.fragmentsSent();
    if (sent > 0) {
      long lost = path.retransmitted() - intervalStart.retransmitted();
      current = current.followedBy(intervalStartTime, time, sent, lost);
      worst = current.isWorseThan(worst) ? current : worst;
    }
    intervalStart = path;
    intervalStartTime = time;
  }

  Line.Row row() {
    return new Line.Row(
        path.peer(),
        path.rail(),
        path.state(),
        path.fragmentsSent(),
        path.bytesSent(),
        path.retransmitted(),
        path.framesReceived(),
        path.bytesReceived(),
        path.checksumFailures(),
        path.roundTrip().toNanos(),
        faults.dropped(),
        faults.corrupted(),
        firstFailure,
        worst,
        outages,
        blackouts);
  }

  /** Ranks start unevenly, and a rail may idle while its peer is heard on another. */
  private boolean isQuiet(PathStatus next, boolean peerHeard) {
    return arrivals(next) > 0
        && !hasHeardMore(next)
        && (!peerHeard || next.state() == PathStatus.State.SILENT);
  }

  /** Whether injected faults hit so much of what was sent that they could silence the path. */
  private boolean isSmothered(PathStatus next, Injected nextFaults) {
    long hit =
        nextFaults.dropped() + nextFaults.corrupted() - faults.dropped() - faults.corrupted();
    long sent = next.fragmentsSent() - path.fragmentsSent();
    return hit + sent == 0
        ? blackouts.openMillis() > 0 && next.state() == PathStatus.State.SILENT
        : 2 * hit >= sent;
  }

  /** Grows at the first checksum failure, and whenever a spell that counts begins or ends. */
  private long milestones() {
    return Long.signum(firstFailure)
        + milestones(outages, Spells.MIN_OUTAGE_MILLIS)
        + milestones(blackouts, Spells.MIN_BLACKOUT_MILLIS);
  }

  private static long milestones(Spells spells, long minMillis) {
    return 2 * spells.count() + (spells.openMillis() >= minMillis ? 1 : 0);
  }

  private static long arrivals(PathStatus status) {
    return status.framesReceived() + status.checksumFailures();
  }
}
