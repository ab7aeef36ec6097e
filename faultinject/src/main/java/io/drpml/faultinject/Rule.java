package io.drpml.faultinject;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import io.drpml.wire.FrameType;
import org.jspecify.annotations.Nullable;

/**
 * One rule of a plan: which frames, and what happens to them.
 *
 * @param source a rank, or {@link #ANY_RANK}; likewise {@code destination}
 * @param rates the share of frames for each kind named; a delay's is 1
 */
record Rule(
    int source,
    int destination,
    ImmutableSet<FrameType> types,
    ImmutableMap<FaultKind, Double> rates,
    long delayNanos,
    long jitterNanos) {
  static final int ANY_RANK = -1;

  boolean coversLink(int from, int to) {
    return (source == ANY_RANK || source == from) && (destination == ANY_RANK || destination == to);
  }

  /** A rule that names no type covers every frame. */
  boolean coversType(@Nullable FrameType type) {
    return types.isEmpty() || types.contains(type);
  }
}
