package io.drpml.cli.report;

import com.google.common.primitives.Longs;
import io.drpml.cli.records.Line.Row;

/** What the report needs of one rank's rows for one peer and rail, gathered as they are read. */
final class PathLog {

  private Row latest;

  private long latestTime;
  private long[] failures = {};

  private long stateSince;

  PathLog(long time, Row first) {
    latest = first;

    latestTime = time;
    stateSince = time;
  }

  /** Takes the path's row from the rank's {@code index}th line of paths. */
  void add(int index, long time, Row row) {
    failures = Longs.ensureCapacity(failures, index + 1, index);
    failures[index] = row.checksumFailures();

    stateSince = row.state() == latest.state() ? stateSince : time;

    latest = row;
    latestTime = time;
  }

  Row latest() {
    return latest;
  }

  long failuresAt(int index) {
    return index >= 0 && index < failures.length ? failures[index] : 0;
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
}
