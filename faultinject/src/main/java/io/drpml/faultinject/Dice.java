package io.drpml.faultinject;

import java.util.SplittableRandom;

/**
 * One fault of one rule on one link. It has a random stream of its own, so no other link, rule or
 * fault changes which of its frames it hits.
 */
final class Dice {
  final Rule rule;
  final FaultKind kind;
  final SplittableRandom random;
  private final double rate;
  private long chances;
  private long hits;
  private boolean rolled;
  private boolean hit;

  Dice(Rule rule, FaultKind kind, double rate, long seed) {
    this.rule = rule;
    this.kind = kind;
    this.rate = rate;
    random = new SplittableRandom(seed);
  }

  /** Gives the same answer until {@link #commit}, so a refused frame does not use up a roll. */
  boolean roll() {
    if (!rolled) {
      rolled = true;
      hit = random.nextDouble() < rate;
    }
    return hit;
  }

  /** The frame has met its fate. */
  void commit() {
    chances++;
    hits += hit ? 1 : 0;
    rolled = false;
  }

  FaultCount count() {
    return new FaultCount(chances, chances * rate, hits);
  }
}
