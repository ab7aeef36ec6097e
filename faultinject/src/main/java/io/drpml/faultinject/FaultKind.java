package io.drpml.faultinject;

import com.google.common.base.Ascii;

/** What can happen to a frame, in the order in which a rule decides it. */
public enum FaultKind {
  LOSS,
  /** One bit, anywhere in the frame, is flipped. */
  CORRUPT,
  DUPLICATE,
  /** The frame is held for a moment, so that later ones pass it. */
  REORDER,
  DELAY;

  /** The kind's word in a plan. */
  public String word() {
    return Ascii.toLowerCase(name());
  }
}
