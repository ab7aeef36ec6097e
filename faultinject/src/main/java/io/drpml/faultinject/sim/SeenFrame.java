package io.drpml.faultinject.sim;

import io.drpml.wire.FrameType;
import java.util.function.Predicate;

/**
 * A frame as it entered a simulated link.
 *
 * @param vfrag the id, or -1 if the frame carries no fragment; likewise {@code index}
 * @param resend whether that fragment has entered the link before
 */
public record SeenFrame(
    long nanos, FrameType type, long vfrag, int index, boolean resend, int bytes) {
  public static Predicate<SeenFrame> ofType(FrameType type) {
    return frame -> frame.type == type;
  }

  /** Matches the fragment with this index in a vfrag of any type. */
  public static Predicate<SeenFrame> fragment(int index) {
    return frame -> frame.index == index;
  }
}
