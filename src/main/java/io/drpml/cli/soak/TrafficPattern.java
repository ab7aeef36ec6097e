package io.drpml.cli.soak;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Who sends to whom, among the ranks that are left. */
public enum TrafficPattern {
  /** Each rank takes all others in turn. */
  ALL,
  /** Each rank sends to the next. */
  RING,
  /** All ranks send to the lowest at once. */
  INCAST,
  /** Each rank draws its senders. */
  RANDOM;

  /** The ranks that send to this one, nearest first. The only rank of a job sends to itself. */
  List<Integer> sourcesOf(int rank, int size, IntPredicate lost) {
    List<Integer> others =
        IntStream.range(1, size)
            .map(distance -> (rank + size - distance) % size)
            .filter(lost.negate())
            .boxed()
            .toList();
    if (size == 1) {
      return List.of(rank);
    }
    return switch (this) {
      case ALL, RANDOM -> others;
      case RING -> others.stream().limit(1).toList();
      case INCAST -> others.stream().allMatch(other -> other > rank) ? others : List.of();
    };
  }
}
