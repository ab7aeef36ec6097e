package io.drpml.cli.records;

import java.util.Collection;
import java.util.TreeMap;

/**
 * A bounded series of lines. Thinning leaves at most half the limit, evenly spread over the whole
 * run, and the newest few. It goes by count, so a clock that jumps does not upset it.
 */
final class History {
  private static final int NEWEST_KEPT = 4;

  private final int limit;
  private final TreeMap<Long, String> lines = new TreeMap<>();
  private long added;
  private long stride = 1;

  History(int limit) {
    this.limit = limit;
  }

  /** Returns whether older lines were dropped to make room. */
  boolean add(String line) {
    lines.put(added++, line);
    if (lines.size() <= limit) {
      return false;
    }
    while (added / stride > limit / 2) {
      stride *= 2;
    }
    lines.keySet().removeIf(index -> index % stride != 0 && index < added - NEWEST_KEPT);
    return true;
  }

  Collection<String> lines() {
    return lines.values();
  }
}
