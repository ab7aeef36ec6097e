package io.drpml.faultinject.sim;

/** Takes every frame that a rank sends. Only what it puts on the wire goes anywhere. */
@FunctionalInterface
public interface Wiretap {
  void onFrame(int source, int destination, int rail, byte[] frame, Wire wire);

  /** The way that the frame would have gone. It may be used later, and more than once. */
  @FunctionalInterface
  interface Wire {
    /** The callback runs when the bytes reach the receiver, unless a full queue drops them. */
    void carry(byte[] frame, Runnable onArrival);
  }
}
