package io.drpml.cli.records;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.drpml.PathStatus;
import java.util.List;

/**
 * One line of a rank's file. Counts are cumulative, so any line can be left out and the others stay
 * true. Times are milliseconds since 1970 on the rank's own clock.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
@JsonSubTypes({
  @JsonSubTypes.Type(value = Line.Header.class, name = "soak"),
  @JsonSubTypes.Type(value = Line.Totals.class, name = "totals"),
  @JsonSubTypes.Type(value = Line.Paths.class, name = "paths"),
  @JsonSubTypes.Type(value = Line.Event.class, name = "event"),
  @JsonSubTypes.Type(value = Line.End.class, name = "end")
})
public sealed interface Line {
  /** The first line. */
  record Header(int version, RankInfo writer) implements Line {}

  /**
   * A sample, summed over its paths.
   *
   * @param fragmentsLost found lost or damaged, which leaves out the resends that only probe
   * @param pauses in which this rank took no sample
   */
  record Totals(
      long time,
      long messages,
      long bytes,
      long wrong,
      long checksumFailures,
      long fragmentsLost,
      long dropped,
      long corrupted,
      Spells pauses,
      Resources resources)
      implements Line {}

  /** A sample, path by path. */
  record Paths(long time, List<Row> rows) implements Line {}

  /**
   * A {@link PathStatus}, with the faults injected towards the peer.
   *
   * @param firstFailure when a checksum failure was first seen, or zero
   * @param outages in which nothing came from the peer
   * @param blackouts in which injected faults hit most of what went to the peer
   */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  record Row(
      int peer,
      String rail,
      PathStatus.State state,
      long fragmentsSent,
      long bytesSent,
      long fragmentsLost,
      long framesReceived,
      long bytesReceived,
      long checksumFailures,
      long roundTripNanos,
      long dropped,
      long corrupted,
      long firstFailure,
      Stretch worstLoss,
      Spells outages,
      Spells blackouts) {}

  /**
   * The first time that something went wrong on a directed path.
   *
   * @param rail empty if it concerns all
   */
  record Event(long time, Kind kind, int sender, int receiver, String rail, String detail)
      implements Line {
    /** What went wrong. */
    public enum Kind {
      PREFLIGHT_FAILED,
      /** The receiver has given the sender up. */
      PEER_LOST,
      /** The sender has given up a receiver that it still hears. */
      UNACKNOWLEDGED,
      WRONG_MESSAGE
    }
  }

  /** The last line. */
  record End(long time, Ending ending, String detail) implements Line {}
}
