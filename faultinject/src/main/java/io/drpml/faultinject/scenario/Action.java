package io.drpml.faultinject.scenario;

/** What a scenario's fault does when its frame is sent. */
public enum Action {
  DROP(false),
  DAMAGE_HEADER(false),
  /** In a frame with no payload, it damages the header. */
  DAMAGE_PAYLOAD(false),
  TRUNCATE(false),
  /** A copy follows after the fault's time. */
  DUPLICATE(true),
  DELAY(true),
  /** This frame is lost, and all others that way on its rail for the fault's time. */
  PARTITION(true),
  /** For the fault's time, later frames of over 1,200 bytes are lost that way on its rail. */
  NARROW(true),
  /** The receiver stands still for the fault's time. */
  PAUSE(true),
  /** The sender dies in place of sending the frame. */
  CRASH(false);

  private final boolean timed;

  Action(boolean timed) {
    this.timed = timed;
  }

  public boolean isTimed() {
    return timed;
  }
}
