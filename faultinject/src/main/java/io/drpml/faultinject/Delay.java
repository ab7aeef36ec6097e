package io.drpml.faultinject;

import com.google.common.primitives.Doubles;
import java.util.random.RandomGenerator;

/** Holds a frame for a time, give or take a multiple of the jitter. */
record Delay(long nanos, long jitterNanos, Distribution distribution) implements FrameFault {
  /** Long enough for several later frames to pass. */
  static final Delay REORDERING = new Delay(125_000, 75_000, Distribution.UNIFORM);

  /** Where netem's tables end. */
  private static final double MAX_JITTERS = 4;

  /** Uses StrictMath, so that every JDK draws the same numbers. */
  enum Distribution {
    UNIFORM,
    NORMAL,
    PARETO,
    PARETONORMAL;

    double draw(RandomGenerator random) {
      double share = 1 - random.nextDouble();
      return switch (this) {
        case UNIFORM -> 2 * share - 1;
        case NORMAL ->
            StrictMath.sqrt(-2 * StrictMath.log(share))
                * StrictMath.cos(2 * Math.PI * random.nextDouble());
        // Shape 3, moved to a mean of zero and scaled as netem does.
        case PARETO -> (1 / StrictMath.cbrt(share) - 1.5) * 4 / 3;
        case PARETONORMAL -> (NORMAL.draw(random) + 3 * PARETO.draw(random)) / 4;
      };
    }
  }

  @Override
  public boolean apply(HitFrame frame, RandomGenerator random) {
    double jitters = Doubles.constrainToRange(distribution.draw(random), -MAX_JITTERS, MAX_JITTERS);
    frame.delay(Math.max(0, nanos + Math.round(jitters * jitterNanos)));
    return true;
  }
}
