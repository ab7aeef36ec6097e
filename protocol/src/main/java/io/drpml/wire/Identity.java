package io.drpml.wire;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.function.IntToLongFunction;

/**
 * A rank's place in a job.
 *
 * @param passes for each peer, the number that frames to and from it carry. Only the job's members
 *     can work it out, and it differs in every launch
 */
public record Identity(int rank, int size, IntToLongFunction passes) {
  public Identity {
    checkPlace(rank, size);
  }

  /** With one pass for all pairs, as in a simulation. */
  public Identity(long pass, int rank, int size) {
    this(rank, size, peer -> pass);
  }

  public static void checkPlace(int rank, int size) {
    checkArgument(
        size >= 1 && size <= FrameHeader.MAX_RANKS,
        "A job has 1 to %s ranks, not %s",
        FrameHeader.MAX_RANKS,
        size);
    checkArgument(rank >= 0 && rank < size, "Rank %s is not from 0 to %s", rank, size - 1);
  }
}
