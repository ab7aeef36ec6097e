package io.drpml.faultinject;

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
  final Schedule schedule;
  private final Selector selector;

  private final Odds odds;
  private final boolean needsPayload;

  private long seen;
  private boolean bad;

  // What it makes of the frame or write at hand.
  private boolean watching;
  private boolean deciding;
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

  /**
   * Looks at a frame or a write, and returns whether it is hit. The roll stands until {@link
   * #pass}, so a refused frame does not use one up.
   *
   * @param lost whether another fault has lost the frame; it still counts towards {@code nth}
   */
  boolean consider(long ageNanos, @Nullable FrameType type, boolean hasPayload, boolean lost) {
    watching =
        schedule.covers(ageNanos) && selector.coversType(type) && (hasPayload || !needsPayload);
    deciding = watching && !lost && selector.coversNth(seen + 1);
    if (deciding && !rolled) {
      rolled = true;
      if (odds.toBad() > 0) {
        bad ^= random.nextDouble() < (bad ? odds.toGood() : odds.toBad());
      }
      hit = random.nextDouble() < (bad ? odds.whenBad() : odds.whenGood());
    }
    return hits();
  }

  /** Whether what it last considered was a chance for its fault. */
  boolean isDeciding() {
    return deciding;
  }

  boolean hits() {
    return deciding && hit;
  }

  /** What it last considered has gone by. */
  void pass() {
    if (watching) {
      seen++;
      rolled = false;
    }
  }
}
