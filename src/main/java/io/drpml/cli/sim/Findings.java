package io.drpml.cli.sim;

import io.drpml.faultinject.scenario.Coverage;
import io.drpml.faultinject.scenario.Trial;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** What the runs of a search have shown. The order in which they are added makes no difference. */
final class Findings {
  /** More would mostly be the same bug again. */
  private static final int MAX_KEPT = 3;

  private final Map<String, Long> reached = new LinkedHashMap<>();
  private final TreeMap<Long, Trial> firstFailures = new TreeMap<>();
  private long runs;
  private long failures;
  private long digest;

  Findings() {
    Coverage.names().forEach(name -> reached.put(name, 0L));
  }

  synchronized void add(long seed, Trial trial) {
    runs++;
    digest += new SplittableRandom(seed ^ trial.digest()).nextLong();
    trial.reached().forEach(name -> reached.merge(name, 1L, Long::sum));
    if (trial.failed()) {
      failures++;
      firstFailures.put(seed, trial);
      if (firstFailures.size() > MAX_KEPT) {
        firstFailures.pollLastEntry();
      }
    }
  }

  synchronized long runs() {
    return runs;
  }

  synchronized long failures() {
    return failures;
  }

  synchronized String digest() {
    return HexFormat.of().toHexDigits(digest);
  }

  /** How many runs took each rare path. */
  synchronized Map<String, Long> reached() {
    return new LinkedHashMap<>(reached);
  }

  /** Those with the lowest seeds. */
  synchronized Map<Long, Trial> firstFailures() {
    return new TreeMap<>(firstFailures);
  }
}
