package io.drpml;

import java.time.Duration;

/**
 * What a rank has seen between itself and one peer on one rail, since the job began.
 *
 * @param rail the name of this rank's rail, such as {@code gm} or {@code tcp/eth1}
 * @param fragmentsSent to the peer, resends included, as in {@code bytesSent}
 * @param retransmitted fragments for the peer that this rail lost or damaged, and so were due again
 * @param framesReceived from the peer and sound, as in {@code bytesReceived}
 * @param checksumFailures frames from the peer that arrived damaged
 * @param roundTrip smoothed, or zero before the first answer
 */
public record PathStatus(
    int peer,
    String rail,
    State state,
    long fragmentsSent,
    long bytesSent,
    long retransmitted,
    long framesReceived,
    long bytesReceived,
    long checksumFailures,
    Duration roundTrip) {

  /** What the path is used for. */
  public enum State {
    /** Carries the traffic. */
    ACTIVE,
    /** Held in reserve. */
    STANDBY,
    /** Has stopped answering. */
    SILENT,
    /** Left for a while, because it loses or damages far more than another. */
    DAMAGING,
    /** The peer has failed. */
    FAILED
  }
}
