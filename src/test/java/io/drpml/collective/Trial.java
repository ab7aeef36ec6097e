package io.drpml.collective;

import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.Communicator;
import io.drpml.MessageBuffer;
import io.drpml.Reduction;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Each collective on data that is known, with a check of what this rank gets. */
enum Trial {
  BARRIER,
  BROADCAST,
  REDUCE,
  ALL_REDUCE,
  REDUCE_SCATTER,
  SCAN,
  EXCLUSIVE_SCAN,
  GATHER,
  GATHER_VARYING,
  SCATTER,
  SCATTER_VARYING,
  ALL_GATHER,
  ALL_TO_ALL;

  /** Composes maps x -> ax + b, each held in a long. It tells every order of operands apart. */
  static final Reduction COMPOSE =
      new Reduction() {
        @Override
        public int elementBytes() {
          return Long.BYTES;
        }

        @Override
        public void combine(ByteBuffer left, ByteBuffer right) {
          for (int at = 0; at < right.limit(); at += Long.BYTES) {
            right.putLong(at, compose(left.getLong(at), right.getLong(at)));
          }
        }
      };

  /** The salt makes the data differ from that of an earlier call. */
  void run(Communicator world, int count, int root, int salt) {
    int rank = world.rank();
    int size = world.size();
    IntFunction<long[]> dataOf =
        of -> new SplittableRandom(1000L * salt + of).longs(count).map(x -> x | 1L << 32).toArray();
    long[] own = dataOf.apply(rank);
    MessageBuffer data = MessageBuffer.of(own);
    long[] got = new long[count];
    MessageBuffer into = MessageBuffer.of(got);
    boolean varying = this == GATHER_VARYING || this == SCATTER_VARYING || this == ALL_GATHER;
    IntFunction<long[]> partOf =
        of -> Arrays.copyOf(dataOf.apply(of), varying ? count * (of % 3) / 2 : count);
    long[][] parts = IntStream.range(0, size).mapToObj(partOf).toArray(long[][]::new);
    long[][] places =
        Arrays.stream(parts).map(part -> new long[part.length]).toArray(long[][]::new);
    MessageBuffer ownPart = MessageBuffer.of(parts[rank]);
    switch (this) {
      case BARRIER -> world.barrier();
      case BROADCAST -> {
        world.broadcast(data, root);
        check(own, dataOf.apply(root));
      }
      case REDUCE -> {
        world.reduce(data, into, COMPOSE, root);
        check(got, rank == root ? composed(parts, size) : new long[count]);
      }
      case ALL_REDUCE -> {
        world.allReduce(data, data, COMPOSE);
        check(own, composed(parts, size));
      }
      case REDUCE_SCATTER -> {
        int from = count * rank / size;
        int to = count * (rank + 1) / size;
        world.reduceScatter(data, data.slice(0, 8L * (to - from)), 8L * from, COMPOSE);
        check(Arrays.copyOf(own, to - from), Arrays.copyOfRange(composed(parts, size), from, to));
      }
      case SCAN -> {
        world.scan(data, into, COMPOSE);
        check(got, composed(parts, rank + 1));
      }
      case EXCLUSIVE_SCAN -> {
        world.exclusiveScan(data, data, COMPOSE);
        check(own, composed(parts, Math.max(1, rank)));
      }
      case GATHER, GATHER_VARYING, ALL_GATHER -> {
        switch (this) {
          case GATHER -> world.gather(ownPart, buffers(places), root);
          case GATHER_VARYING -> world.gatherVarying(ownPart, buffers(places), root);
          default -> world.allGather(ownPart, buffers(places));
        }
        for (int i = 0; i < size && (rank == root || this == ALL_GATHER); i++) {
          check(places[i], parts[i]);
        }
      }
      case SCATTER, SCATTER_VARYING -> {
        List<MessageBuffer> given = rank == root ? buffers(parts) : List.of();
        if (varying) {
          world.scatterVarying(given, MessageBuffer.of(places[rank]), root);
        } else {
          world.scatter(given, MessageBuffer.of(places[rank]), root);
        }
        check(places[rank], parts[rank]);
      }
      case ALL_TO_ALL -> {
        Arrays.setAll(parts, to -> dataOf.apply(rank * size + to));
        world.allToAll(buffers(parts), buffers(places));
        IntStream.range(0, size)
            .forEach(from -> check(places[from], dataOf.apply(from * size + rank)));
      }
    }
  }

  private void check(long[] got, long[] due) {
    assertThat(Arrays.mismatch(got, due)).as("the first wrong element of %s", this).isEqualTo(-1);
  }

  private static List<MessageBuffer> buffers(long[][] arrays) {
    return Arrays.stream(arrays).map(MessageBuffer::of).toList();
  }

  private static long[] composed(long[][] parts, int ranks) {
    long[] result = parts[0].clone();
    Arrays.stream(parts, 1, ranks)
        .forEach(part -> Arrays.setAll(result, i -> compose(result[i], part[i])));
    return result;
  }

  private static long compose(long first, long then) {
    int scale = (int) (then >> 32);
    int a = scale * (int) (first >> 32);
    int b = scale * (int) first + (int) then;
    return (long) a << 32 | Integer.toUnsignedLong(b);
  }
}
