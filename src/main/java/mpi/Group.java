package mpi;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** An ordered set of the job's ranks. Its operations send nothing. */
public final class Group implements Freeable {
  private int @Nullable [] jobRanks;

  Group(int[] jobRanks) {
    this.jobRanks = jobRanks;
  }

  public int getSize() {
    return members(this, "the group").length;
  }

  /** The caller's rank in the group, or {@code MPI.UNDEFINED}. */
  public int getRank() {
    int rank = Ints.indexOf(members(this, "the group"), MPI.job().world().rank());
    return rank < 0 ? MPI.UNDEFINED : rank;
  }

  /** What these ranks of the first group are in the second, or {@code MPI.UNDEFINED}. */
  public static int[] translateRanks(Group group1, int[] ranks1, Group group2) {
    int[] from = members(group1, "group1");
    Map<Integer, Integer> to = ranksByMember(members(group2, "group2"));
    return Arrays.stream(Errors.nonNull(ranks1, MPI.ERR_ARG, "ranks1"))
        .map(
            rank ->
                rank == MPI.PROC_NULL
                    ? rank
                    : to.getOrDefault(from[group1.checkRank(rank, "ranks1")], MPI.UNDEFINED))
        .toArray();
  }

  /** {@code MPI.IDENT}, {@code MPI.SIMILAR} if only the order differs, or {@code MPI.UNEQUAL}. */
  public static int compare(Group group1, Group group2) {
    int[] first = members(group1, "group1");
    int[] second = members(group2, "group2");
    if (Arrays.equals(first, second)) {
      return MPI.IDENT;
    }
    boolean same = ranksByMember(first).keySet().equals(ranksByMember(second).keySet());
    return same ? MPI.SIMILAR : MPI.UNEQUAL;
  }

  public static Group union(Group group1, Group group2) {
    int[] both = Ints.concat(members(group1, "group1"), members(group2, "group2"));
    return new Group(Arrays.stream(both).distinct().toArray());
  }

  public static Group intersection(Group group1, Group group2) {
    return filter(group1, group2, true);
  }

  public static Group difference(Group group1, Group group2) {
    return filter(group1, group2, false);
  }

  /** These ranks, in this order. */
  public Group incl(int[] ranks) {
    int[] members = members(this, "the group");
    BitSet seen = new BitSet();
    for (int rank : Errors.nonNull(ranks, MPI.ERR_ARG, "ranks")) {
      if (seen.get(checkRank(rank, "ranks"))) {
        throw Errors.of(MPI.ERR_RANK, "ranks has %s twice", rank);
      }
      seen.set(rank);
    }
    return new Group(Arrays.stream(ranks).map(rank -> members[rank]).toArray());
  }

  public Group excl(int[] ranks) {
    return difference(this, incl(ranks));
  }

  /** Each range is a first rank, a last rank and a stride. */
  public Group rangeIncl(int[][] ranges) {
    return incl(
        Arrays.stream(Errors.nonNull(ranges, MPI.ERR_ARG, "ranges"))
            .flatMapToInt(this::ranksOf)
            .toArray());
  }

  public Group rangeExcl(int[][] ranges) {
    return difference(this, rangeIncl(ranges));
  }

  /** {@code MPI.GROUP_EMPTY} may be freed like any empty group, and stays usable. */
  @Override
  public void free() {
    members(this, "the group");
    if (this != MPI.GROUP_EMPTY) {
      jobRanks = null;
    }
  }

  public boolean isNull() {
    return jobRanks == null;
  }

  static int[] members(Group group, String name) {
    int[] members = Errors.nonNull(group, MPI.ERR_GROUP, name).jobRanks;
    if (members == null) {
      throw Errors.of(MPI.ERR_GROUP, "%s was freed", name);
    }
    return members;
  }

  private IntStream ranksOf(int @Nullable [] range) {
    if (range == null
        || range.length != 3
        || range[2] == 0
        || ((long) range[1] - range[0]) * Integer.signum(range[2]) < 0) {
      throw Errors.of(
          MPI.ERR_ARG,
          "ranges has %s, which is not a first rank, a last and a stride that leads to it",
          Arrays.toString(range));
    }
    int first = checkRank(range[0], "ranges");
    return LongStream.rangeClosed(0, ((long) range[1] - first) / range[2])
        .mapToInt(i -> checkRank((int) (first + i * range[2]), "ranges"));
  }

  private int checkRank(int rank, String name) {
    if (rank < 0 || rank >= getSize()) {
      throw Errors.of(MPI.ERR_RANK, "%s has %s, but the group's size is %s", name, rank, getSize());
    }
    return rank;
  }

  private static Group filter(Group group1, Group group2, boolean shared) {
    Map<Integer, Integer> second = ranksByMember(members(group2, "group2"));
    return new Group(
        Arrays.stream(members(group1, "group1"))
            .filter(member -> second.containsKey(member) == shared)
            .toArray());
  }

  private static Map<Integer, Integer> ranksByMember(int[] members) {
    return IntStream.range(0, members.length)
        .boxed()
        .collect(Collectors.toMap(rank -> members[rank], rank -> rank));
  }
}
