package io.drpml.faultinject;

import io.drpml.transport.Transport;

/**
 * When a rule is in force, counted from the rank's start.
 *
 * @param periodNanos how often it comes back, or zero
 */
record Schedule(long afterNanos, long forNanos, long periodNanos) {
  static final Schedule ALWAYS = new Schedule(0, Transport.NEVER, 0);

  boolean covers(long ageNanos) {
    long since = ageNanos - afterNanos;
    return since >= 0 && (periodNanos == 0 ? since : since % periodNanos) < forNanos;
  }
}
