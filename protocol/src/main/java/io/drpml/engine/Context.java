package io.drpml.engine;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.hash.Hashing;
import io.drpml.Communicator;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The space that messages are matched in, and the ranks that share it. Operations use job ranks.
 */
final class Context {
  final long id;
  boolean freed;

  /** Null when the members are the whole job, in order. */
  private final int @Nullable [] jobRanks;

  private final Map<Integer, Integer> ranksByJobRank;
  private final int size;

  private Context(
      long id, int size, int @Nullable [] jobRanks, Map<Integer, Integer> ranksByJobRank) {
    this.id = id;
    this.size = size;
    this.jobRanks = jobRanks;
    this.ranksByJobRank = ranksByJobRank;
  }

  static Context world(int size) {
    return new Context(0, size, null, Map.of());
  }

  /** The odd id after a communicator's own, where no user's receive can match. */
  Context forCollectives() {
    return new Context(id + 1, size, jobRanks, ranksByJobRank);
  }

  /** All ranks compute the same 63-bit id, so they need no messages to agree on it. */
  Context duplicate(long nthChild) {
    return new Context(idOf(id, nthChild), size, jobRanks, ranksByJobRank);
  }

  /** The members are given by their ranks here. */
  Context part(long nthChild, int color, int[] members) {
    return of(idOf(id, nthChild, color), members);
  }

  /** Its id is made of at least four numbers, and so is no duplicate's or part's. */
  Context subgroup(long earlier, int tag, int[] members) {
    LongStream head = LongStream.of(id, earlier, tag);
    return of(
        idOf(LongStream.concat(head, Arrays.stream(members).asLongStream()).toArray()), members);
  }

  void checkLive() {
    checkState(!freed, "The communicator has been freed.");
  }

  private Context of(long partId, int[] members) {
    int[] partJobRanks = Arrays.stream(members).map(this::jobRank).toArray();
    Map<Integer, Integer> reverse = new HashMap<>();
    for (int rank = 0; rank < members.length; rank++) {
      reverse.put(partJobRanks[rank], rank);
    }
    return new Context(partId, members.length, partJobRanks, reverse);
  }

  int size() {
    return size;
  }

  /** The wildcard stays the wildcard. */
  int jobRank(int rank) {
    return jobRanks == null || rank == Communicator.ANY_SOURCE ? rank : jobRanks[rank];
  }

  int rankOf(int jobRank) {
    return jobRanks == null
        ? jobRank
        : ranksByJobRank.getOrDefault(jobRank, Communicator.ANY_SOURCE);
  }

  /** As the user knows it, and as other errors name it. */
  String nameOf(int jobRank) {
    return "rank "
        + rankOf(jobRank)
        + (rankOf(jobRank) == jobRank ? "" : " (" + jobRank + " in the job)");
  }

  /** How a message's description ends. A collective's tags would mean nothing to the user. */
  String describe(int tag) {
    if ((id & 1) != 0) {
      return " in a collective";
    }
    return tag == Communicator.ANY_TAG ? " with any tag" : " with tag " + tag;
  }

  private static long idOf(long... parts) {
    com.google.common.hash.Hasher hasher = Hashing.sha256().newHasher();
    Arrays.stream(parts).forEach(hasher::putLong);
    return hasher.hash().asLong() & ~1L;
  }
}
