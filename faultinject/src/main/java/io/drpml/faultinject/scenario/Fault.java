package io.drpml.faultinject.scenario;

import static com.google.common.base.Preconditions.checkArgument;

import io.drpml.Quantities;
import io.drpml.faultinject.Words;
import java.time.Duration;

/**
 * One thing that goes wrong. If its frame is never sent, it does nothing.
 *
 * @param time zero unless the action is timed
 */
public record Fault(Action action, Address address, Duration time) {
  public Fault {
    checkArgument(action.isTimed() || time.isZero(), "'%s' takes no time", Words.wordFor(action));
    checkArgument(
        !action.isTimed() || action == Action.DUPLICATE || !time.isZero(),
        "'%s' needs a time, as in 'for 200us'",
        Words.wordFor(action));
    Scenario.checkTime(time);
  }

  Fault at(Address newAddress) {
    return new Fault(action, newAddress, time);
  }

  /** As a line of a scenario file. */
  @Override
  public String toString() {
    return Words.wordFor(action)
        + " "
        + address
        + (time.isZero() ? "" : " for " + Quantities.format(time));
  }
}
