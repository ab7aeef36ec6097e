package io.drpml.wire;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * A rank's place in a job.
 *
 * @param job drawn at random for each launch, so that frames of an earlier process are told apart
 */
public record Identity(long job, int rank, int size) {
  public Identity {
    checkArgument(
        size >= 1 && size <= FrameHeader.MAX_RANKS,
        "A job has 1 to %s ranks, not %s",
        FrameHeader.MAX_RANKS,
        size);
    checkArgument(rank >= 0 && rank < size, "Rank %s is not from 0 to %s", rank, size - 1);
  }
}
