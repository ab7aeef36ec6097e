package io.drpml.faultinject;

import java.util.random.RandomGenerator;

/** The faults that have no parameters. */
enum PlainFault implements FrameFault {
  DROP,
  DUPLICATE;

  @Override
  public boolean apply(HitFrame frame, RandomGenerator random) {
    if (this == DROP) {
      frame.drop();
    } else {
      frame.duplicate();
    }
    return true;
  }
}
