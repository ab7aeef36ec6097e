package mpi;

import io.drpml.LengthMismatchException;
import io.drpml.MessageBuffer;
import io.drpml.Reduction;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of a {@link Comm}. A form with one buffer works in place. Arguments that matter
 * only at the root are not looked at elsewhere.
 */
public abstract class CollectiveCalls extends PointToPointCalls {
  private static final int LOCAL_STEP_BYTES = 1 << 20;

  CollectiveCalls() {}

  public final void barrier() {
    Errors.run(live()::barrier);
  }

  public final void bcast(@Nullable Object buf, int count, Datatype type, int root) {
    MessageBuffer items = (isRoot(root) ? Role.DATA : Role.PLACE).of(buf, count, type);
    Errors.run(() -> live().broadcast(items, root));
  }

  public final void gather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root) {
    MessageBuffer data =
        Staging.ifShared(sendbuf, recvbuf, Role.SEND.of(sendbuf, sendcount, sendtype));
    List<MessageBuffer> parts =
        isRoot(root) ? Role.RECEIVE.parts(recvbuf, recvcount, recvtype, size()) : List.of();
    checkOwnPart(data, parts);
    Errors.run(() -> live().gather(data, parts, root));
  }

  /** The root's buffer has all parts, its own already in place. Another rank's has its part. */
  public final void gather(@Nullable Object buf, int count, Datatype type, int root) {
    List<MessageBuffer> parts =
        isRoot(root) ? Role.PLACE.parts(buf, count, type, size()) : List.of();
    MessageBuffer data = isRoot(root) ? parts.get(root) : Role.DATA.of(buf, count, type);
    Errors.run(() -> live().gather(data, parts, root));
  }

  public final void gatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype,
      int root) {
    MessageBuffer data =
        Staging.ifShared(sendbuf, recvbuf, Role.SEND.of(sendbuf, sendcount, sendtype));
    List<MessageBuffer> parts =
        isRoot(root) ? Role.RECEIVE.parts(recvbuf, recvcount, displs, recvtype, size()) : List.of();
    checkOwnPart(data, parts);
    Errors.run(() -> live().gatherVarying(data, parts, root));
  }

  /** The root's call, in place. */
  public final void gatherv(
      @Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root) {
    checkSide(root, true);
    List<MessageBuffer> parts = Role.RECEIVE.parts(recvbuf, recvcount, displs, recvtype, size());
    Errors.run(() -> live().gatherVarying(parts.get(root), parts, root));
  }

  /** The call of any rank but the root. */
  public final void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) {
    checkSide(root, false);
    MessageBuffer data = Role.SEND.of(sendbuf, sendcount, sendtype);
    Errors.run(() -> live().gatherVarying(data, List.of(), root));
  }

  public final void scatter(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root) {
    List<MessageBuffer> parts =
        isRoot(root)
            ? Staging.ifShared(
                sendbuf, recvbuf, Role.SEND.parts(sendbuf, sendcount, sendtype, size()))
            : List.of();
    MessageBuffer into = Role.RECEIVE.of(recvbuf, recvcount, recvtype);
    checkOwnPart(into, parts);
    Errors.run(() -> live().scatter(parts, into, root));
  }

  /** The root's buffer has all parts, and its own stays there. Another rank's gets its part. */
  public final void scatter(@Nullable Object buf, int count, Datatype type, int root) {
    List<MessageBuffer> parts =
        isRoot(root) ? Role.DATA.parts(buf, count, type, size()) : List.of();
    MessageBuffer into = isRoot(root) ? parts.get(root) : Role.PLACE.of(buf, count, type);
    Errors.run(() -> live().scatter(parts, into, root));
  }

  public final void scatterv(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] displs,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root) {
    List<MessageBuffer> parts =
        isRoot(root)
            ? Staging.ifShared(
                sendbuf, recvbuf, Role.SEND.parts(sendbuf, sendcount, displs, sendtype, size()))
            : List.of();
    MessageBuffer room = Role.RECEIVE.of(recvbuf, recvcount, recvtype);
    if (parts.isEmpty()) {
      receivePart(room, root);
      return;
    }
    long bytes = parts.get(root).bytes();
    int items = bytes < room.bytes() ? (int) (bytes / recvtype.map().layout().size()) : recvcount;
    MessageBuffer into = Role.RECEIVE.of(recvbuf, items, recvtype);
    checkOwnPart(into, parts);
    Errors.run(() -> live().scatterVarying(parts, into, root));
  }

  /** The root's call, in place. */
  public final void scatterv(
      @Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root) {
    checkSide(root, true);
    List<MessageBuffer> parts = Role.SEND.parts(sendbuf, sendcount, displs, sendtype, size());
    Errors.run(() -> live().scatterVarying(parts, parts.get(root), root));
  }

  /** The call of any rank but the root. */
  public final void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) {
    checkSide(root, false);
    receivePart(Role.RECEIVE.of(recvbuf, recvcount, recvtype), root);
  }

  public final void allGather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype) {
    gatherOnAll(
        Staging.ifShared(sendbuf, recvbuf, Role.SEND.of(sendbuf, sendcount, sendtype)),
        Role.RECEIVE.parts(recvbuf, recvcount, recvtype, size()));
  }

  public final void allGather(@Nullable Object buf, int count, Datatype type) {
    List<MessageBuffer> parts = Role.PLACE.parts(buf, count, type, size());
    gatherOnAll(parts.get(live().rank()), parts);
  }

  public final void allGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype) {
    gatherOnAll(
        Staging.ifShared(sendbuf, recvbuf, Role.SEND.of(sendbuf, sendcount, sendtype)),
        Role.RECEIVE.parts(recvbuf, recvcount, displs, recvtype, size()));
  }

  public final void allGatherv(
      @Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype) {
    List<MessageBuffer> parts = Role.RECEIVE.parts(recvbuf, recvcount, displs, recvtype, size());
    gatherOnAll(parts.get(live().rank()), parts);
  }

  public final void allToAll(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype) {
    exchangeAll(
        Staging.ifShared(sendbuf, recvbuf, Role.SEND.parts(sendbuf, sendcount, sendtype, size())),
        Role.RECEIVE.parts(recvbuf, recvcount, recvtype, size()));
  }

  public final void allToAllv(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype) {
    exchangeAll(
        Staging.ifShared(
            sendbuf, recvbuf, Role.SEND.parts(sendbuf, sendcount, sdispls, sendtype, size())),
        Role.RECEIVE.parts(recvbuf, recvcount, rdispls, recvtype, size()));
  }

  /** Each part has a datatype of its own, and the displacements are in bytes. */
  public final void allToAllw(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype[] sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype[] recvtype) {
    exchangeAll(
        Staging.ifShared(
            sendbuf, recvbuf, Role.SEND.parts(sendbuf, sendcount, sdispls, sendtype, size())),
        Role.RECEIVE.parts(recvbuf, recvcount, rdispls, recvtype, size()));
  }

  public final void reduce(
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      int count,
      Datatype type,
      Op op,
      int root) {
    MessageBuffer data = Role.OPERAND.of(sendbuf, count, type);
    MessageBuffer into = Role.RESULT.of(recvbuf, isRoot(root) ? count : 0, type);
    Errors.run(() -> live().reduce(data, into, Op.bind(op, type), root));
  }

  public final void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root) {
    reduce(buf, buf, count, type, op, root);
  }

  public final void allReduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
    MessageBuffer data = Role.OPERAND.of(sendbuf, count, type);
    MessageBuffer into = Role.RESULT.of(recvbuf, count, type);
    Errors.run(() -> live().allReduce(data, into, Op.bind(op, type)));
  }

  public final void allReduce(@Nullable Object buf, int count, Datatype type, Op op) {
    allReduce(buf, buf, count, type, op);
  }

  public final void reduceScatter(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op) {
    Role.checkLength(
        Errors.nonNull(recvcounts, MPI.ERR_COUNT, "recvcounts").length, "recvcounts", size());
    long total =
        Arrays.stream(recvcounts, 0, size())
            .mapToLong(count -> Errors.count(count, "recvcount"))
            .sum();
    if (total > Integer.MAX_VALUE) {
      throw Errors.of(
          MPI.ERR_COUNT, "recvcounts add up to %s, which is more than an int holds", total);
    }
    int rank = live().rank();
    MessageBuffer data = Role.OPERAND.of(sendbuf, (int) total, type);
    MessageBuffer into = Role.RESULT.of(recvbuf, recvcounts[rank], type);
    long fromByte = Arrays.stream(recvcounts, 0, rank).sum() * type.map().layout().size();
    Errors.run(() -> live().reduceScatter(data, into, fromByte, Op.bind(op, type)));
  }

  /** The rank's part of the result replaces the start of its items. */
  public final void reduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op) {
    reduceScatter(buf, buf, counts, type, op);
  }

  public final void reduceScatterBlock(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int recvcount, Datatype type, Op op) {
    int[] counts = new int[size()];
    Arrays.fill(counts, recvcount);
    reduceScatter(sendbuf, recvbuf, counts, type, op);
  }

  public final void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) {
    reduceScatterBlock(buf, buf, count, type, op);
  }

  /** Combines two buffers of this rank into the second. */
  public static void reduceLocal(
      @Nullable Object inbuf, @Nullable Object inoutbuf, int count, Datatype type, Op op) {
    MessageBuffer in = Role.INPUT.of(inbuf, count, type);
    MessageBuffer inOut = Role.OUTPUT.of(inoutbuf, count, type);
    Reduction reduction = Op.bind(op, type);
    int step = Math.max(1, LOCAL_STEP_BYTES / reduction.elementBytes()) * reduction.elementBytes();
    for (long done = 0; done < in.bytes(); done += step) {
      int length = (int) Math.min(step, in.bytes() - done);
      ByteBuffer result = packed(inOut, done, length);
      reduction.combine(packed(in, done, length), result);
      inOut.unpack(done, result.clear(), 0, length);
    }
  }

  private static ByteBuffer packed(MessageBuffer items, long fromByte, int length) {
    ByteBuffer packed = ByteBuffer.allocate(length).order(ByteOrder.nativeOrder());
    items.pack(fromByte, packed, 0, length);
    return packed;
  }

  /** Only the root knows the counts, so programs give the others a count that is large enough. */
  private void receivePart(MessageBuffer room, int root) {
    try {
      live().scatterVarying(List.of(), room, root);
    } catch (RuntimeException e) {
      boolean fits =
          e instanceof LengthMismatchException mismatch && mismatch.sentBytes() < room.bytes();
      if (!fits) {
        throw Errors.translate(e);
      }
    }
  }

  private void gatherOnAll(MessageBuffer data, List<MessageBuffer> parts) {
    checkOwnPart(data, parts);
    Errors.run(() -> live().allGather(data, parts));
  }

  private void exchangeAll(List<MessageBuffer> outgoing, List<MessageBuffer> incoming) {
    checkOwnPart(outgoing.get(live().rank()), incoming);
    Errors.run(() -> live().allToAll(outgoing, incoming));
  }

  private void checkOwnPart(MessageBuffer own, List<MessageBuffer> parts) {
    long bytes = parts.isEmpty() ? own.bytes() : parts.get(live().rank()).bytes();
    if (bytes != own.bytes()) {
      throw Errors.of(
          MPI.ERR_TRUNCATE,
          "sendcount and recvcount disagree on this rank's own part: %s and %s bytes",
          own.bytes(),
          bytes);
    }
  }

  private int size() {
    return live().size();
  }

  private boolean isRoot(int root) {
    checkRank(live(), root, "root", MPI.ERR_ROOT);
    return root == live().rank();
  }

  private void checkSide(int root, boolean forRoot) {
    if (isRoot(root) != forRoot) {
      throw Errors.of(
          MPI.ERR_ROOT,
          "root is %s, so rank %s must call the form %s displacements",
          root,
          live().rank(),
          forRoot ? "without" : "with");
    }
  }
}
