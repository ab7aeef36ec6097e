package io.drpml.faultinject.scenario;

import static com.google.common.base.Preconditions.checkArgument;

import io.drpml.Quantities;
import java.time.Duration;

/**
 * One message of a scenario.
 *
 * @param late whether its receive is put off, until a later one on the link is posted or all is
 *     sent
 * @param pause how much time passes before it is sent
 */
public record Send(
    int source, int destination, int bytes, boolean synchronous, boolean late, Duration pause) {
  public static final int MAX_BYTES = 4 << 20;

  public Send {
    checkArgument(
        bytes >= 0 && bytes <= MAX_BYTES, "a message has from 0 bytes to %s MiB", MAX_BYTES >> 20);
    Scenario.checkTime(pause);
  }

  Send between(int newSource, int newDestination) {
    return new Send(newSource, newDestination, bytes, synchronous, late, pause);
  }

  Send withBytes(int newBytes) {
    return new Send(source, destination, newBytes, synchronous, late, pause);
  }

  /** As a line of a scenario file. */
  @Override
  public String toString() {
    return "send "
        + source
        + "->"
        + destination
        + " "
        + bytes
        + (synchronous ? " sync" : "")
        + (late ? " late" : "")
        + (pause.isZero() ? "" : " after " + Quantities.format(pause));
  }
}
