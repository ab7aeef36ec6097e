package io.drpml.faultinject;

import java.util.random.RandomGenerator;

/** What a fault does to a frame that it hits. Add your own with {@link FaultPlan#with}. */
@FunctionalInterface
public interface FrameFault {
  /**
   * Returns whether the frame was harmed, which is what counts as applied.
   *
   * @param random seeded for this fault on this link; use no other, or runs will not repeat
   */
  boolean apply(HitFrame frame, RandomGenerator random);

  /** The instance for one link. A fault that has state returns a new one. */
  default FrameFault forLink() {
    return this;
  }
}
