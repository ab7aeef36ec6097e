package io.drpml.faultinject;

import com.google.common.collect.Range;
import io.drpml.wire.FrameType;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * One fault of one rule on one link. It has a random stream of its own, so no other link, rule or
 * fault changes which of its frames it hits.
 */
final class Dice {
  final FaultKind kind;
  final FrameFault action;
  final SplittableRandom random;
  final double rate;
  private final Selector selector;
  private final Schedule schedule;
  private final Odds odds;
  private final boolean needsPayload;
  private long seen;
  private boolean bad;
  private boolean rolled;
  private boolean hit;

  Dice(Rule rule, FaultKind kind, Rule.Fault fault, long seed) {
    this.kind = kind;
    selector = rule.selector();
    schedule = rule.schedule();
    odds = fault.odds();
    rate = odds.rate();
    action = fault.action().forLink();
    needsPayload = action instanceof Damage damage && damage.aim() == Damage.Aim.PAYLOAD;
    random = new SplittableRandom(seed);
  }

  /** Whether such a frame counts towards {@code nth}. */
  boolean sees(long ageNanos, @Nullable FrameType type, boolean hasPayload) {
    return schedule.covers(ageNanos) && selector.coversType(type) && (hasPayload || !needsPayload);
  }

  boolean isItsTurn() {
    Range<Long> turns = selector.occurrences();
    return !turns.hasLowerBound()
        || (turns.lowerEndpoint() <= seen + 1 && seen < turns.upperEndpoint());
  }

  /** Gives the same answer until {@link #pass}, so a refused frame does not use up a roll. */
  boolean roll() {
    if (!rolled) {
      rolled = true;
      if (odds.toBad() > 0) {
        bad ^= random.nextDouble() < (bad ? odds.toGood() : odds.toBad());
      }
      hit = random.nextDouble() < (bad ? odds.whenBad() : odds.whenGood());
    }
    return hit;
  }

  /** A frame that it sees has gone by. */
  void pass() {
    seen++;
    rolled = false;
  }
}
