package mpi;

import static mpi.OnRanks.assertError;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CommTest extends RankTest {
  @Test
  void groupsFollowTheStandardsOrders() {
    Group all = world.getGroup();
    Group odd = all.rangeIncl(new int[][] {{3, 0, -2}});
    Group low = all.excl(new int[] {4, 3});

    assertThat(members(odd)).containsExactly(3, 1);
    assertThat(members(Group.union(odd, low))).containsExactly(3, 1, 0, 2);
    assertThat(members(Group.intersection(all, odd))).containsExactly(1, 3);
    assertThat(members(Group.difference(low, odd))).containsExactly(0, 2);
    assertThat(Group.compare(odd, all.rangeExcl(new int[][] {{0, 4, 2}}))).isEqualTo(MPI.SIMILAR);
    assertThat(Group.compare(Group.difference(odd, all), MPI.GROUP_EMPTY)).isEqualTo(MPI.IDENT);
    assertThat(low.getRank()).isEqualTo(rank < 3 ? rank : MPI.UNDEFINED);
    assertError(MPI.ERR_RANK, "ranks has 1 twice", () -> all.incl(new int[] {1, 1}));
    assertError(
        MPI.ERR_ARG, "ranges has [0, 3, -1]", () -> all.rangeIncl(new int[][] {{0, 3, -1}}));
    assertError(
        MPI.ERR_RANK,
        "ranges has -1",
        () -> all.rangeIncl(new int[][] {{1, Integer.MIN_VALUE, -1}}));
    assertError(MPI.ERR_GROUP, "lacks", () -> MPI.COMM_SELF.create(all));
  }

  @Test
  void everyWayToMakeACommunicatorGivesItsMembers() {
    Group odd = world.getGroup().incl(new int[] {3, 1});
    Intracomm split = world.split(rank % 2 == 1 ? 7 : MPI.UNDEFINED, -rank);
    Intracomm created = world.create(odd);
    if (rank % 2 == 1) {
      for (Intracomm made : List.of(split, created, world.createGroup(odd, 0))) {
        int[] ranks = new int[2];
        made.allGather(new int[] {rank}, 1, MPI.INT, ranks, 1, MPI.INT);
        assertThat(ranks).containsExactly(3, 1);
      }
    } else {
      assertThat(List.of(split, created, world.createGroup(odd, 0))).allMatch(Comm::isNull);
      assertError(MPI.ERR_COMM, "left this rank out", split::getRank);
    }

    assertThat(List.of(world, world.clone(), world.split(0, -rank), MPI.COMM_SELF))
        .map(other -> Comm.compare(world, other))
        .containsExactly(MPI.IDENT, MPI.CONGRUENT, MPI.SIMILAR, MPI.UNEQUAL);
    assertThat(members(world.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL).getGroup()))
        .isEqualTo(
            IntStream.range(0, size)
                .filter(other -> MPI.job().hostOf(other).equals(MPI.getProcessorName()))
                .toArray());
  }

  @Test
  void communicatorsOfTheSameRanksDoNotShareMessages() {
    Group all = world.getGroup();
    List<Intracomm> comms =
        List.of(
            world,
            world.dup(),
            world.createGroup(all, 0),
            world.createGroup(all, 0),
            world.create(all));
    for (int i = 0; i < comms.size(); i++) {
      comms.get(i).send(null, 0, MPI.INT, next, i);
    }
    for (int i = comms.size() - 1; i >= 0; i--) {
      assertThat(comms.get(i).recv(null, 0, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG).getTag())
          .isEqualTo(i);
    }
  }

  @Test
  void aDuplicateHasTheAttributesHintsAndHandlerButNotTheName() {
    int key = Comm.createKeyval();
    Info info = new Info();
    info.set("hint", "on");
    world.setAttr(key, 12);
    world.setErrhandler(MPI.ERRORS_RETURN);
    Intracomm copy = world.dupWithInfo(info).dup();
    world.deleteAttr(key);
    copy.callErrhandler(MPI.ERR_COMM);

    assertThat(Arrays.asList(world.getAttr(key), copy.getAttr(key), copy.getAttr(MPI.TAG_UB)))
        .containsExactly(null, 12, Integer.MAX_VALUE);
    assertThat(List.of(world.getName(), copy.getName(), copy.getInfo().get("hint")))
        .containsExactly("MPI_COMM_WORLD", "", "on");
    assertError(MPI.ERR_KEYVAL, "keyval 0", () -> copy.deleteAttr(MPI.TAG_UB));
    assertError(MPI.ERR_INFO_NOKEY, "other", () -> info.delete("other"));
    copy.free();
    assertError(MPI.ERR_COMM, "freed", copy::barrier);
    assertError(MPI.ERR_COMM, "predefined", MPI.COMM_SELF::free);
  }

  private int[] members(Group group) {
    return Group.translateRanks(
        group, IntStream.range(0, group.getSize()).toArray(), world.getGroup());
  }

  @Test
  void theEnvironmentDescribesTheStart() {
    assertThat(List.of("command", "maxprocs", "wdir", "thread_level"))
        .map(MPI.INFO_ENV::get)
        .containsExactly("mpi.OnRanks", "5", System.getProperty("user.dir"), "MPI_THREAD_SINGLE");
    assertThat(MPI.INFO_ENV.get("argv")).startsWith("mpi.CommTest ");
  }
}
