package io.drpml.faultinject;

import com.google.common.collect.ImmutableMap;

/** One rule of a plan: which frames, when, and what happens to them. */
record Rule(Selector selector, Schedule schedule, ImmutableMap<FaultKind, Fault> faults) {
  /** A fault beneath the framing has no frame to act on, and its action is unused. */
  record Fault(Odds odds, FrameFault action) {}

  boolean isBeneathFraming() {
    return faults.keySet().stream().anyMatch(FaultKind::isBeneathFraming);
  }
}
