package mpi;

import static mpi.OnRanks.assertError;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PointToPointTest extends RankTest {
  @Test
  void allTwelveSendsArriveInOrder() {
    byte[] room = new byte[1000];
    MPI.attachBuffer(room);
    int[] got = new int[12];
    Request[] receives = new Request[12];
    Arrays.setAll(receives, i -> world.iRecv(MPI.slice(got, i), 1, MPI.INT, previous, MPI.ANY_TAG));
    int[] sent = IntStream.range(0, 12).map(i -> 100 * rank + i).toArray();

    world.send(sent, 1, MPI.INT, next, 0);
    world.sSend(MPI.slice(sent, 1), 1, MPI.INT, next, 1);
    world.bSend(MPI.slice(sent, 2), 1, MPI.INT, next, 2);
    world.rSend(MPI.slice(sent, 3), 1, MPI.INT, next, 3);
    world.iSend(MPI.slice(sent, 4), 1, MPI.INT, next, 4).waitFor();
    world.isSend(MPI.slice(sent, 5), 1, MPI.INT, next, 5).waitFor();
    world.ibSend(MPI.slice(sent, 6), 1, MPI.INT, next, 6).waitFor();
    world.irSend(MPI.slice(sent, 7), 1, MPI.INT, next, 7).free();
    Prequest[] persistent = {
      world.sendInit(MPI.slice(sent, 8), 1, MPI.INT, next, 8),
      world.sSendInit(MPI.slice(sent, 9), 1, MPI.INT, next, 9),
      world.bSendInit(MPI.slice(sent, 10), 1, MPI.INT, next, 10),
      world.rSendInit(MPI.slice(sent, 11), 1, MPI.INT, next, 11)
    };
    Prequest.startAll(persistent);
    Request.waitAll(persistent);

    assertThat(Request.waitAllStatus(receives))
        .allMatch(
            s ->
                s.getTag() == s.getIndex()
                    && s.getSource() == previous
                    && s.getCount(MPI.INT) == 1);
    assertThat(got).isEqualTo(IntStream.range(0, 12).map(i -> 100 * previous + i).toArray());
    assertThat(receives).allMatch(Request::isNull);
    assertThat(persistent).noneMatch(Request::isNull);
    assertThat(MPI.detachBuffer()).isSameAs(room);
  }

  @Test
  void synchronousSendsWaitForTheirReceiveAndBufferedOnesNeedRoom() {
    Prequest persistent = world.sSendInit(null, 0, MPI.INT, rank, 0);
    persistent.start();
    Request[] sends = {world.isSend(null, 0, MPI.INT, rank, 0), persistent};
    world.barrier();

    assertThat(Request.testSome(sends)).isEmpty();
    assertError(MPI.ERR_REQUEST, "is active", persistent::start);
    world.recv(null, 0, MPI.INT, rank, 0);
    assertThat(Request.waitAny(sends)).isEqualTo(1);
    world.recv(null, 0, MPI.INT, rank, 0);
    assertThat(Request.waitSome(sends)).containsExactly(0);
    assertError(MPI.ERR_BUFFER, "attachBuffer", () -> world.bSend(null, 0, MPI.INT, rank, 0));
    world.ibSend(null, 0, MPI.INT, rank, 1).waitFor();
    assertThat(world.recv(null, 0, MPI.INT, rank, MPI.ANY_TAG).getTag()).isEqualTo(1);
    assertError(MPI.ERR_BUFFER, "attachBuffer", world.bSendInit(null, 0, MPI.INT, rank, 0)::start);
  }

  @Test
  void aBuffersPositionAndLimitAreIgnoredAndStay() {
    CharBuffer text = MPI.newCharBuffer(4).put("abcd").position(1).limit(2);
    ByteBuffer bytes = MPI.newByteBuffer(8).position(5);

    Status status = world.sendRecv(text, 8, MPI.BYTE, next, 0, bytes, 4, MPI.CHAR, previous, 0);

    assertThat(MPI.slice(text, 2).toString()).isEqualTo("cd");
    assertThat(List.of(text.position(), text.limit(), bytes.position())).containsExactly(1, 2, 5);
    assertThat(bytes.clear().asCharBuffer().toString()).isEqualTo("abcd");
    assertThat(status.getCount(MPI.BYTE)).isEqualTo(8);
  }

  @Test
  void aLargeArrayIsReplacedByTheNeighbours() {
    double[] values = new double[50_000];
    Arrays.setAll(values, i -> i + rank);

    world.sendRecvReplace(values, values.length, MPI.DOUBLE, next, 0, previous, 0);

    assertThat(values)
        .isEqualTo(IntStream.range(0, 50_000).mapToDouble(i -> i + previous).toArray());
  }

  @Test
  void theNullProcessAnswersAtOnceWithNothing() {
    int[] value = {7};
    int none = MPI.PROC_NULL;
    Prequest persistent = world.recvInit(value, 1, MPI.INT, none, 3);
    persistent.start();
    Message message = new Message();
    world.send(value, 1, MPI.INT, none, 3);

    assertThat(
            List.of(
                world.recv(value, 1, MPI.INT, none, 3),
                world.iRecv(value, 1, MPI.INT, none, 3).testStatus(),
                world.sendRecv(value, 1, MPI.INT, next, 3, value, 1, MPI.INT, none, 3),
                world.probe(none, 3),
                world.iProbe(none, 3),
                persistent.waitStatus(),
                message.mProbe(none, 3, world),
                message.mRecv(value, 1, MPI.INT)))
        .allMatch(
            s ->
                s.getSource() == none
                    && s.getTag() == MPI.ANY_TAG
                    && s.getCount(MPI.INT) == 0
                    && !s.isCancelled());
    assertThat(
            world.sendRecv(null, 1, MPI.INT, none, 3, value, 1, MPI.INT, previous, 3).getSource())
        .isEqualTo(previous);
    assertThat(value).containsExactly(7);
  }

  @Test
  void aClaimedMessageIsOutOfReachForOtherReceives() {
    world.send(new int[] {rank, 9}, 2, MPI.INT, next, 4);
    Message message = new Message();
    assertThat(world.probe(MPI.ANY_SOURCE, MPI.ANY_TAG).getTag()).isEqualTo(4);
    assertThat(message.imProbe(previous, 5, world)).isNull();

    int[] got = new int[message.mProbe(previous, 4, world).getCount(MPI.INT)];

    assertThat(world.iProbe(previous, 4)).isNull();
    message.imRecv(got, 2, MPI.INT).waitFor();
    assertThat(got).containsExactly(previous, 9);
    assertError(MPI.ERR_REQUEST, "message is null", () -> message.mRecv(got, 2, MPI.INT));
  }

  @Test
  void waitsAndTestsTellNoneActiveFromNoneEnded() {
    Request[] idle = {MPI.REQUEST_NULL, null, world.recvInit(null, 0, MPI.INT, rank, 0)};
    assertThat(Request.waitAny(idle)).isEqualTo(MPI.UNDEFINED);
    assertThat(Request.testAnyStatus(idle).getIndex()).isEqualTo(MPI.UNDEFINED);
    assertThat(Request.waitSome(idle)).isNull();
    assertThat(Request.testSomeStatus(idle)).isNull();
    assertThat(Request.testAllStatus(idle))
        .hasSize(3)
        .allMatch(s -> s.getSource() == MPI.ANY_SOURCE);

    Request[] two = {
      world.iRecv(null, 0, MPI.INT, rank, 0), world.iRecv(null, 0, MPI.INT, rank, 1)
    };
    assertThat(Request.testAnyStatus(two)).isNull();
    world.sSend(null, 0, MPI.INT, rank, 1);
    assertThat(Request.testAll(two)).isFalse();
    assertThat(two[1].getStatus().getTag()).isEqualTo(1);
    assertThat(Request.testAny(two)).isEqualTo(1);
    assertThat(two[0].test()).isFalse();
    two[0].cancel();
    assertThat(two[0].waitStatus().isCancelled()).isTrue();
    assertThat(two).allMatch(Request::isNull);
  }

  @Test
  void aTruncatedMessageIsAnErrorOfItsRequestAlone() {
    int[] got = new int[3];
    Request[] receives = {
      world.iRecv(got, 1, MPI.INT, previous, 0),
      world.iRecv(MPI.slice(got, 1), 2, MPI.INT, previous, 0)
    };
    IntStream.range(0, 3).forEach(i -> world.send(new int[] {1, 2}, 2, MPI.INT, next, 0));

    assertError(MPI.ERR_IN_STATUS, "requests[0]", () -> Request.waitAll(receives));
    assertThat(got).containsExactly(1, 1, 2);
    assertError(MPI.ERR_TRUNCATE, "8 bytes", () -> world.recv(got, 1, MPI.INT, previous, 0));
  }

  @Test
  void aBadArgumentIsNamedWithItsClass() {
    int[] one = {0};
    Datatype raw = Datatype.createContiguous(1, MPI.INT);
    assertError(MPI.ERR_RANK, "dest 5", () -> world.send(one, 1, MPI.INT, size, 0));
    assertError(MPI.ERR_RANK, "dest -1", () -> world.iSend(one, 1, MPI.INT, MPI.ANY_SOURCE, 0));
    assertError(MPI.ERR_RANK, "source -7", () -> world.probe(-7, 0));
    assertError(MPI.ERR_TAG, "tag -1", () -> world.send(one, 1, MPI.INT, 0, MPI.ANY_TAG));
    assertError(MPI.ERR_TAG, "tag -2", () -> world.recv(one, 1, MPI.INT, 0, -2));
    assertError(MPI.ERR_COUNT, "count -1", () -> world.send(one, -1, MPI.INT, 0, 0));
    assertError(
        MPI.ERR_BUFFER,
        "buf cannot hold count 2 of MPI_INT",
        () -> world.recv(one, 2, MPI.INT, 0, 0));
    assertError(MPI.ERR_BUFFER, "buf is null", () -> world.send(null, 1, MPI.INT, 0, 0));
    assertError(
        MPI.ERR_BUFFER, "int[][] is neither", () -> world.send(new int[1][1], 1, MPI.INT, 0, 0));
    assertError(
        MPI.ERR_BUFFER,
        "buf is read-only",
        () -> world.recv(MPI.newIntBuffer(1).asReadOnlyBuffer(), 1, MPI.INT, 0, 0));
    assertError(MPI.ERR_TYPE, "type has not been committed", () -> world.send(one, 1, raw, 0, 0));
    assertError(MPI.ERR_TYPE, "DATATYPE_NULL", () -> world.send(one, 1, MPI.DATATYPE_NULL, 0, 0));
    assertError(MPI.ERR_ROOT, "root 5", () -> world.bcast(one, 1, MPI.INT, size));
    assertError(
        MPI.ERR_OP,
        "MPI.BAND is not defined on MPI_FLOAT",
        () -> world.allReduce(one, 1, MPI.FLOAT, MPI.BAND));
    assertError(
        MPI.ERR_ARG, "recvcount has 1 entries", () -> world.allGatherv(one, one, one, MPI.INT));
    assertError(
        MPI.ERR_TAG, "recvtag -2", () -> world.sendRecvReplace(one, 1, MPI.INT, 0, 0, 0, -2));
    assertError(MPI.ERR_BUFFER, "buf is null", () -> MPI.slice((int[]) null, 0));
    assertError(MPI.ERR_ARG, "offset 2", () -> MPI.slice(one, 2));
    assertError(MPI.ERR_OTHER, "already", () -> MPI.Init(new String[0]));
  }
}
