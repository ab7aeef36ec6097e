package io.drpml.cli.records;

import com.fasterxml.jackson.annotation.JsonFormat;

/** Consecutive intervals in each of which a path lost a noticeable share of its fragments. */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
public record Stretch(long since, long millis, int intervals, long sent, long lost) {
  /** The share from which an interval counts. */
  public static final double LOSSY = 0.02;

  static final Stretch NONE = new Stretch(0, 0, 0, 0, 0);

  /** A pause or a burst causes needless resends, but not for long. */
  private static final int LASTING_INTERVALS = 3;

  private static final long LASTING_MILLIS = 30_000;

  public double share() {
    return sent == 0 ? 0 : (double) lost / sent;
  }

  public boolean lasted() {
    return intervals >= LASTING_INTERVALS || millis >= LASTING_MILLIS;
  }

  Stretch followedBy(long from, long to, long moreSent, long moreLost) {
    long start = intervals == 0 ? from : since;
    return moreLost < LOSSY * moreSent
        ? NONE
        : new Stretch(start, to - start, intervals + 1, sent + moreSent, lost + moreLost);
  }

  boolean isWorseThan(Stretch other) {
    return lasted() == other.lasted() ? lost > other.lost : lasted();
  }
}
