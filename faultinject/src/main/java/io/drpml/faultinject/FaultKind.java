package io.drpml.faultinject;

import com.google.common.base.Ascii;

/** What a plan can do, in the order in which it is decided. */
public enum FaultKind {
  /** Every frame is lost. */
  PARTITION,
  LOSS,
  CORRUPT,
  DUPLICATE,
  /** The frame is held for a moment, so that later ones pass it. */
  REORDER,
  DELAY,
  /** The frame waits its turn on a slow link, or is lost if the link's queue is full. */
  RATE,
  /** A {@link FrameFault} of the user's own. */
  CUSTOM,
  /** One bit of a write to a stream is flipped. */
  FLIP,
  /** A write to a stream is cut short. */
  SPLIT,
  /** A connection is reset in place of a write. */
  RESET;

  /** The kind's word in a plan. */
  public String word() {
    return Ascii.toLowerCase(name());
  }

  /** Whether it strikes writes beneath TCP's framing, and not frames. */
  public boolean isBeneathFraming() {
    return this == FLIP || this == SPLIT || this == RESET;
  }

  boolean losesFrame() {
    return this == PARTITION || this == LOSS;
  }
}
