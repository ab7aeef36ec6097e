package mpi;

import io.drpml.Communicator;
import io.drpml.MessageBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A communicator within one group of ranks, which is the only kind. */
public class Intracomm extends Comm {
  Intracomm(@Nullable Communicator communicator) {
    super(communicator);
  }

  @Override
  public Intracomm dup() {
    return duplicate(getInfo(), null);
  }

  @Override
  public Intracomm iDup() {
    return duplicate(getInfo(), Request.ended());
  }

  @Override
  public Intracomm dupWithInfo(Info info) {
    return duplicate(info, null);
  }

  @Override
  public Intracomm clone() {
    return dup();
  }

  /** A communicator for each colour, ordered by key. It is null for {@code MPI.UNDEFINED}. */
  public final Intracomm split(int colour, int key) {
    if (colour < 0 && colour != MPI.UNDEFINED) {
      throw Errors.of(MPI.ERR_ARG, "colour %s must be 0 or more, or MPI.UNDEFINED", colour);
    }
    int color = colour == MPI.UNDEFINED ? Communicator.NO_COLOR : colour;
    return child(Errors.call(() -> live().split(color, key)).orElse(null));
  }

  /** With {@link #TYPE_SHARED}, a communicator for each host. */
  public final Intracomm splitType(int splitType, int key, @Nullable Info info) {
    if (splitType == MPI.UNDEFINED) {
      return split(MPI.UNDEFINED, key);
    }
    if (splitType != TYPE_SHARED) {
      throw Errors.of(
          MPI.ERR_ARG, "splitType %s must be Comm.TYPE_SHARED or MPI.UNDEFINED", splitType);
    }
    List<String> hosts =
        IntStream.range(0, getSize()).map(live()::jobRank).mapToObj(MPI.job()::hostOf).toList();
    return split(hosts.indexOf(MPI.getProcessorName()), key);
  }

  /** All ranks call it, with equal or disjoint groups. It is null for a rank outside its group. */
  public final Intracomm create(Group group) {
    int[] ranks = ranksOf(group);
    int rank = group.getRank();
    return split(rank == MPI.UNDEFINED ? MPI.UNDEFINED : ranks[0], rank);
  }

  /** Like {@link #create}, but only the group's members need call it. */
  public final Intracomm createGroup(Group group, int tag) {
    Communicator parent = live();
    checkTag(tag, "tag");
    int[] ranks = ranksOf(group);
    return child(
        group.getRank() == MPI.UNDEFINED ? null : Errors.call(() -> parent.subgroup(ranks, tag)));
  }

  /** Gives each rank the reduction over the ranks up to and including itself. */
  public final void scan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
    MessageBuffer data = Role.OPERAND.of(sendbuf, count, type);
    MessageBuffer into = Role.RESULT.of(recvbuf, count, type);
    Errors.run(() -> live().scan(data, into, Op.bind(op, type)));
  }

  public final void scan(@Nullable Object recvbuf, int count, Datatype type, Op op) {
    scan(recvbuf, recvbuf, count, type, op);
  }

  /** Like {@code scan} without the rank's own items. Rank 0's buffer is left as it is. */
  public final void exScan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
    MessageBuffer data = Role.OPERAND.of(sendbuf, count, type);
    MessageBuffer into = Role.RESULT.of(recvbuf, getRank() == 0 ? 0 : count, type);
    Errors.run(() -> live().exclusiveScan(data, into, Op.bind(op, type)));
  }

  public final void exScan(@Nullable Object buf, int count, Datatype type, Op op) {
    exScan(buf, buf, count, type, op);
  }

  private int[] ranksOf(Group group) {
    int[] all = IntStream.range(0, Group.members(group, "group").length).toArray();
    int[] ranks = Group.translateRanks(group, all, getGroup());
    if (Arrays.stream(ranks).anyMatch(rank -> rank == MPI.UNDEFINED)) {
      throw Errors.of(MPI.ERR_GROUP, "group has a member that the communicator lacks");
    }
    return ranks;
  }
}
