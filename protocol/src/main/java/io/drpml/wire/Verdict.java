package io.drpml.wire;

/** What the {@link Gate} makes of a frame. */
public enum Verdict {
  SOUND,
  /** Nothing in the frame can be believed. */
  BAD_HEADER,
  /** The header can be believed; the payload cannot. */
  BAD_PAYLOAD,
  /** Undamaged, but of another version, job or rank. */
  FOREIGN,
  /** Undamaged, but with a field that no correct sender writes. */
  OUT_OF_RANGE
}
