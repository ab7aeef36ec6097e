package io.drpml.cli.records;

import io.drpml.PathStatus;
import java.time.Instant;
import java.util.List;

/**
 * What one rank has counted from the start of a soak up to one moment.
 *
 * @param messages received and verified, as in {@code bytes}
 * @param injected may leave out the paths on which this rank has injected nothing
 */
public record Sample(
    Instant time,
    long messages,
    long bytes,
    long wrong,
    Resources resources,
    List<PathStatus> paths,
    List<Injected> injected) {

  /**
   * The faults that this rank has put into what it sent to a peer.
   *
   * @param rail as in {@link PathStatus#rail}
   * @param dropped by any rule: a loss, a partition or a full queue
   * @param corrupted frames, and writes to a stream
   */
  public record Injected(int peer, String rail, long dropped, long corrupted) {}
}
