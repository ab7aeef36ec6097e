package io.drpml.faultinject.scenario;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Makes a failing scenario as small as it can. The result fails too, though maybe in other words.
 */
public final class Shrinker {
  /** Bounds the time. Ordinary failures take a few hundred runs. */
  private static final int MAX_RUNS = 20_000;

  /** How many new sets of faults are tried on a workload that the old ones no longer break. */
  private static final int FRESH_TRIES = 24;

  private final Subject subject;
  private final SplittableRandom random = new SplittableRandom(1);
  private Trial best;
  private int runs;

  private Shrinker(Subject subject, Trial failure) {
    this.subject = subject;
    best = failure;
  }

  public static Trial shrink(Subject subject, Trial failure) {
    checkArgument(failure.failed(), "the trial did not fail");
    Shrinker shrinker = new Shrinker(subject, failure);
    do {
      shrinker.simplify();
    } while (shrinker.searchAfresh());
    return shrinker.best;
  }

  /** Goes on from the place of the last success, since the steps before it have just failed. */
  private void simplify() {
    int place = 0;
    for (int failures = 0; runs < MAX_RUNS; ) {
      Iterator<Scenario> steps = Simplifications.of(best.scenario()).skip(place).iterator();
      boolean improved = false;
      while (!improved && steps.hasNext()) {
        improved = adopts(steps.next(), Chaos.NONE);
        place += improved ? 0 : 1;
      }
      failures = improved ? 0 : failures + 1;
      if (failures == 2) {
        return;
      }
      place = improved ? place : 0;
    }
  }

  /** Faults that fit one workload rarely fit a smaller one, but others of their kinds may. */
  private boolean searchAfresh() {
    Scenario scenario = best.scenario();
    List<Action> actions = scenario.faults().stream().map(Fault::action).distinct().toList();
    return !actions.isEmpty()
        && Simplifications.withFewerSends(scenario.withFaults(List.of()))
            .anyMatch(
                fewer ->
                    IntStream.range(0, FRESH_TRIES)
                        .anyMatch(unused -> adopts(fewer, Generator.chaos(random, actions))));
  }

  private boolean adopts(Scenario candidate, Chaos chaos) {
    if (runs++ >= MAX_RUNS) {
      return false;
    }
    Trial trial = subject.run(candidate, chaos);
    best = trial.failed() ? trial : best;
    return trial.failed();
  }
}
