package io.drpml.faultinject.sim;

/** What a scripted fault does to a frame. */
public enum Effect {
  DROP,
  /** Flips a bit of the transmission number. */
  DAMAGE_HEADER,
  /** Flips a bit of the last byte, which in a frame with no payload is part of the header. */
  DAMAGE_PAYLOAD,
  DUPLICATE,
  /** Sends the frame, and after it a copy with a damaged payload. */
  DUPLICATE_DAMAGED,
  /** Keeps the frame until {@link SimLink#release}. */
  HOLD
}
