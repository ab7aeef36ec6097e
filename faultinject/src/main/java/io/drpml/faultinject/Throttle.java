package io.drpml.faultinject;

import java.util.random.RandomGenerator;

/** A slow link with a queue in front of it. A frame that finds the queue full is lost. */
record Throttle(long bitsPerSecond, long queueBytes) implements FrameFault {
  @Override
  public boolean apply(HitFrame frame, RandomGenerator random) {
    return forLink().apply(frame, random);
  }

  @Override
  public FrameFault forLink() {
    return new FrameFault() {
      private long freeNanos = Long.MIN_VALUE;

      @Override
      public boolean apply(HitFrame frame, RandomGenerator random) {
        long waitNanos = Math.max(freeNanos, frame.dueNanos()) - frame.dueNanos();
        if (waitNanos > nanosFor(queueBytes)) {
          frame.drop();
        } else {
          frame.delay(waitNanos + nanosFor(frame.bytes().limit()));
          freeNanos = frame.dueNanos();
        }
        return true;
      }
    };
  }

  private long nanosFor(long bytes) {
    return Math.round(8e9 * bytes / bitsPerSecond);
  }
}
