package io.drpml.faultinject.scenario;

import java.util.List;
import java.util.Set;

/**
 * One run of a scenario.
 *
 * @param scenario what was run, with just the faults that struck
 * @param violations a sentence or more for each broken promise
 * @param digest of every frame and its time; equal runs have equal digests
 * @param reached the names of the rare paths that it took
 */
public record Trial(
    Scenario scenario, List<String> violations, Trace trace, long digest, Set<String> reached) {
  public boolean failed() {
    return !violations.isEmpty();
  }

  /** The first violation, which may have caused the others; empty if there is none. */
  public String verdict() {
    return failed() ? violations.get(0) : "";
  }

  public void assertPassed() {
    if (failed()) {
      throw new AssertionError(verdict());
    }
  }
}
