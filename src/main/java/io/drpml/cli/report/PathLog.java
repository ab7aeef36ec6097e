package io.drpml.cli.report;

import com.google.common.primitives.Longs;
import io.drpml.cli.records.Line.Row;

/** What the report needs of one rank's rows for one peer and rail, gathered as they are read. */
final class PathLog {
  /** The share of fragments sent again from which the time between two rows counts as lossy. */
  static final double LOSSY = 0.02;

  /** Consecutive lossy intervals between rows. */
  record Stretch(long since, long until, int intervals, long sent, long resent) {
    static final Stretch NONE = new Stretch(0, 0, 0, 0, 0);

    double share() {
      return sent == 0 ? 0 : (double) resent / sent;
    }
  }

  private Row latest;
  private Row previous;
  private long latestTime;
  private long[] failures = {};
  private Stretch current = Stretch.NONE;
  private Stretch worst = Stretch.NONE;
  private long stateSince;

  PathLog(long time, Row first) {
    latest = first;
    previous = first;
    latestTime = time;
    stateSince = time;
  }

  /** Takes the path's row from the rank's {@code index}th line of paths. */
  void add(int index, long time, Row row) {
    failures = Longs.ensureCapacity(failures, index + 1, index);
    failures[index] = row.checksumFailures();
    long sent = row.fragmentsSent() - latest.fragmentsSent();
    long resent = row.retransmitted() - latest.retransmitted();
    if (sent > 0) {
      current =
          resent < LOSSY * sent
              ? Stretch.NONE
              : new Stretch(
                  current.intervals == 0 ? latestTime : current.since,
                  time,
                  current.intervals + 1,
                  current.sent + sent,
                  current.resent + resent);
      worst = current.resent > worst.resent ? current : worst;
    }
    stateSince = row.state() == latest.state() ? stateSince : time;
    previous = latest;
    latest = row;
    latestTime = time;
  }

  Row latest() {
    return latest;
  }

  long failuresAt(int index) {
    return index >= 0 && index < failures.length ? failures[index] : 0;
  }

  Stretch worstStretch() {
    return worst;
  }

  long stateSince() {
    return stateSince;
  }

  boolean stateHasLasted() {
    return stateSince < latestTime;
  }

  long injected() {
    return latest.dropped() + latest.corrupted();
  }

  /** Whether injected faults hit so much of what was last sent that they could silence the path. */
  boolean isSmothered() {
    long hit = injected() - previous.dropped() - previous.corrupted();
    return hit > 0 && 2 * hit >= latest.fragmentsSent() - previous.fragmentsSent();
  }
}
