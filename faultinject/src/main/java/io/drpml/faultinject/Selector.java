package io.drpml.faultinject;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import io.drpml.wire.FrameType;
import org.jspecify.annotations.Nullable;

/**
 * The frames that a rule covers.
 *
 * @param source a rank, or {@link #ANY_RANK}; likewise {@code destination}
 * @param rail a number, a name, or empty for all rails
 * @param types empty for all types
 * @param nth which of the frames that match the rest
 */
record Selector(
    int source,
    int destination,
    boolean bothWays,
    String rail,
    ImmutableSet<FrameType> types,
    Nth nth) {
  static final int ANY_RANK = -1;

  /** Counted from 1 on each link. Both ends are included. */
  record Nth(long first, long last) {
    static final Nth ALL = new Nth(1, Long.MAX_VALUE);
  }

  boolean coversLink(int from, int to) {
    return coversOneWay(from, to) || (bothWays && coversOneWay(to, from));
  }

  /** The name of a transport covers it on all interfaces. */
  boolean coversRail(int number, String name) {
    return rail.isEmpty()
        || rail.equals(Integer.toString(number))
        || (Ascii.toLowerCase(name) + "/").startsWith(rail + "/");
  }

  boolean coversType(@Nullable FrameType type) {
    return types.isEmpty() || types.contains(type);
  }

  boolean coversNth(long count) {
    return count >= nth.first && count <= nth.last;
  }

  private boolean coversOneWay(int from, int to) {
    return (source == ANY_RANK || source == from) && (destination == ANY_RANK || destination == to);
  }
}
