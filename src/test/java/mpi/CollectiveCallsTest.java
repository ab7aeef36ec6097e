package mpi;

import static mpi.OnRanks.assertError;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CollectiveCallsTest extends RankTest {
  private static final int ROOT = 3;
  private static final int[] RANKS = {0, 1, 2, 3, 4};

  /** Rank r has r items, and the parts lie in reverse with a gap. */
  private static final int[] DISPLS = {11, 10, 7, 4, 0};

  private static final int[] VARYING = {4, 4, 4, 4, 3, 3, 3, 2, 2, 0, 1};

  private final boolean root = rank == ROOT;
  private final int[] own = IntStream.range(0, 5).map(i -> rank).toArray();

  @Test
  void equalPartsMoveInEveryForm() {
    int[] gathered = new int[size];
    world.gather(
        own, 1, MPI.INT, root ? gathered : null, root ? 1 : -1, root ? MPI.INT : null, ROOT);
    world.bcast(gathered, size, MPI.INT, ROOT);
    int[] inPlace = own.clone();
    world.gather(inPlace, 1, MPI.INT, ROOT);
    assertThat(inPlace).isEqualTo(root ? RANKS : own);
    int[] everywhere = own.clone();
    world.allGather(everywhere, 1, MPI.INT);
    int[] exchanged = new int[size];
    world.allToAll(own, 1, MPI.INT, exchanged, 1, MPI.INT);
    assertThat(List.of(gathered, everywhere, exchanged)).containsOnly(RANKS);

    int[] part = {-1};
    world.scatter(root ? RANKS : null, 1, MPI.INT, part, 1, MPI.INT, ROOT);
    int[] partInPlace = {-1};
    world.scatter(root ? RANKS : partInPlace, 1, MPI.INT, ROOT);
    assertThat(List.of(part[0], partInPlace[0])).containsExactly(rank, root ? -1 : rank);
  }

  @Test
  void varyingPartsMoveInEveryForm() {
    int[] gathered = new int[11];
    world.gatherv(own, rank, MPI.INT, gathered, root ? RANKS : null, DISPLS, MPI.INT, ROOT);
    int[] inPlace = ownPartOnly();
    int[] scattered = new int[rank];
    int[] scatteredInPlace = root ? new int[] {3, 3, 3} : new int[rank];
    world.scatterv(VARYING, RANKS, DISPLS, MPI.INT, scattered, rank, MPI.INT, ROOT);
    if (root) {
      world.gatherv(inPlace, RANKS, DISPLS, MPI.INT, ROOT);
      world.scatterv(VARYING, RANKS, DISPLS, MPI.INT, ROOT);
      assertThat(List.of(gathered, inPlace)).containsOnly(VARYING);
    } else {
      world.gatherv(own, rank, MPI.INT, ROOT);
      world.scatterv(scatteredInPlace, rank, MPI.INT, ROOT);
    }
    assertThat(List.of(scattered, scatteredInPlace)).containsOnly(Arrays.copyOf(own, rank));

    int[][] all = {new int[11], ownPartOnly(), new int[11], new int[11]};
    Datatype[] types = Collections.nCopies(size, MPI.INT).toArray(Datatype[]::new);
    world.allGatherv(own, rank, MPI.INT, all[0], RANKS, DISPLS, MPI.INT);
    world.allGatherv(all[1], RANKS, DISPLS, MPI.INT);
    world.allToAllv(own, own, new int[size], MPI.INT, all[2], RANKS, DISPLS, MPI.INT);
    world.allToAllw(
        own,
        own,
        new int[size],
        types,
        all[3],
        RANKS,
        Arrays.stream(DISPLS).map(d -> 4 * d).toArray(),
        types);
    assertThat(Arrays.asList(all)).containsOnly(VARYING);
  }

  @Test
  void aResizedColumnGathersATranspose() {
    Datatype column =
        committed(Datatype.createResized(Datatype.createVector(2, 1, size, MPI.INT), 0, 4));
    int[] matrix = new int[2 * size];

    world.allGather(new int[] {rank, 10 + rank}, 2, MPI.INT, matrix, 1, column);

    assertThat(matrix).containsExactly(0, 1, 2, 3, 4, 10, 11, 12, 13, 14);
  }

  @Test
  void reductionsWorkInEveryForm() {
    int[][] results = new int[5][];
    Arrays.setAll(results, i -> IntStream.range(0, 10).map(k -> k + rank).toArray());
    world.reduce(results[0], 1, MPI.INT, MPI.SUM, ROOT);
    world.scan(results[1], 1, MPI.INT, MPI.SUM);
    world.exScan(MPI.slice(results[2], 1), 1, MPI.INT, MPI.SUM);
    world.reduceScatterBlock(results[3], 2, MPI.INT, MPI.MAX);
    world.reduceScatter(results[4], new int[] {1, 1, 3, 1, 4}, MPI.INT, MPI.MIN);
    int[] local = {5};
    Comm.reduceLocal(own, local, 1, MPI.INT, MPI.PROD);

    assertThat(
            List.of(
                results[0][0],
                results[1][0],
                results[2][1],
                results[3][1],
                results[4][0],
                local[0]))
        .containsExactly(
            root ? 10 : rank,
            rank * (rank + 1) / 2,
            rank == 0 ? 1 : rank * (rank + 1) / 2,
            2 * rank + 5,
            new int[] {0, 1, 2, 5, 6}[rank],
            5 * rank);
  }

  @Test
  void eachPredefinedOperationWorksOnEachIntegerType() {
    List<Op> ops =
        List.of(
            MPI.SUM, MPI.PROD, MPI.MIN, MPI.MAX, MPI.LAND, MPI.LOR, MPI.LXOR, MPI.BAND, MPI.BOR,
            MPI.BXOR);
    for (Datatype type : List.of(MPI.BYTE, MPI.CHAR, MPI.SHORT, MPI.INT, MPI.LONG)) {
      List<Long> results = new ArrayList<>();
      for (Op op : ops) {
        ByteBuffer value = MPI.newByteBuffer(8).putLong(0, new int[] {1, 3, 5, 1, 7}[rank]);
        world.allReduce(value, 8 / world.packSize(1, type), type, op);
        results.add(value.getLong(0));
      }
      assertThat(results).containsExactly(17L, 105L, 1L, 7L, 1L, 1L, 1L, 1L, 7L, 1L);
    }
    boolean[] truths = {rank == 2, rank < 2, true};
    world.allReduce(truths, 3, MPI.BOOLEAN, MPI.LXOR);
    assertThat(truths).containsExactly(true, false, true);
  }

  @Test
  void complexNumbersMultiplyAndTiesGoToTheLowerIndex() {
    float[] number = {1, 1};
    world.allReduce(number, 1, MPI.FLOAT_COMPLEX, MPI.PROD);
    assertThat(List.of(FloatComplex.get(number).getReal(), FloatComplex.get(number).getImag()))
        .containsExactly(-4f, -4f);

    ByteBuffer pairs = MPI.newByteBuffer(32);
    DoubleInt.Data pair = MPI.doubleInt.getData(pairs, 1);
    pair.putValue(rank % 2 - 3);
    pair.putIndex(10 - rank);
    ByteBuffer result = MPI.newByteBuffer(32);
    DoubleInt.Data found = MPI.doubleInt.getData(result, 1);
    world.allReduce(pairs, result, 2, MPI.DOUBLE_INT, MPI.MAXLOC);
    assertThat(found.getValue() + " " + found.getIndex()).isEqualTo("-2.0 7");
    world.allReduce(pairs, result, 2, MPI.DOUBLE_INT, MPI.MINLOC);
    assertThat(found.getValue() + " " + found.getIndex()).isEqualTo("-3.0 6");
  }

  @Test
  void aUserFunctionSeesItsItemsWithTheirGapsInRankOrder() {
    Datatype digitsAndScale = committed(Datatype.createVector(2, 1, 2, MPI.LONG));
    Op append =
        new Op(
            new UserFunction() {
              @Override
              public void call(Object inVec, Object inOutVec, int count, Datatype datatype) {
                long[] left = (long[]) inVec;
                long[] right = (long[]) inOutVec;
                for (int i = 0; i < 3 * count; i += 3) {
                  right[i] += left[i] * right[i + 2];
                  right[i + 2] *= left[i + 2];
                }
              }
            },
            false);
    long[] items = {rank + 1, -1, 10, 5 - rank, -1, 10};

    world.allReduce(items, 2, digitsAndScale, append);

    assertThat(items).containsExactly(12345, -1, 100000, 54321, -1, 100000);
    append.free();
    assertError(MPI.ERR_OP, "freed", () -> world.allReduce(items, 2, digitsAndScale, append));
  }

  @Test
  void aBufferInTheOtherByteOrderIsConverted() {
    IntBuffer all = ByteBuffer.allocateDirect(4 * size).order(ByteOrder.BIG_ENDIAN).asIntBuffer();

    world.allGather(own, 1, MPI.INT, all, 1, MPI.INT);
    world.allReduce(all, size, MPI.INT, MPI.SUM);

    assertThat(all).isEqualTo(IntBuffer.wrap(new int[] {0, 5, 10, 15, 20}));
  }

  private int[] ownPartOnly() {
    return Arrays.stream(VARYING).map(value -> value == rank ? value : 0).toArray();
  }

  @Test
  void oneArrayMayBeBothSentAndReceivedInto() {
    int count = 20_000;
    int[] mine = IntStream.range(0, size * count).map(i -> size * i + rank).toArray();
    int[] exchanged = mine.clone();
    world.allToAll(exchanged, count, MPI.INT, exchanged, count, MPI.INT);
    int[] scattered = mine.clone();
    world.scatter(scattered, count, MPI.INT, scattered, count, MPI.INT, ROOT);
    int[] shifted = mine.clone();
    world.sendRecv(
        shifted, count, MPI.INT, next, 0, MPI.slice(shifted, 1), count, MPI.INT, previous, 0);

    assertThat(exchanged)
        .isEqualTo(
            IntStream.range(0, size * count)
                .map(i -> size * (rank * count + i % count) + i / count)
                .toArray());
    assertThat(scattered)
        .startsWith(IntStream.range(0, count).map(i -> size * (rank * count + i) + ROOT).toArray());
    assertThat(Arrays.copyOfRange(shifted, 1, count + 1))
        .isEqualTo(IntStream.range(0, count).map(i -> size * i + previous).toArray());
  }

  @Test
  void aScatteredPartMayBeShorterThanItsPlaceButNotLonger() {
    int[] room = new int[6];
    world.scatterv(VARYING, RANKS, DISPLS, MPI.INT, room, room.length, MPI.INT, ROOT);
    assertThat(room).isEqualTo(IntStream.range(0, 6).map(i -> i < rank ? rank : 0).toArray());

    if (rank == 4) {
      assertError(MPI.ERR_TRUNCATE, "16 bytes", () -> world.scatterv(room, 3, MPI.INT, ROOT));
    } else {
      world.scatterv(VARYING, RANKS, DISPLS, MPI.INT, room, 3, MPI.INT, ROOT);
    }
  }
}
