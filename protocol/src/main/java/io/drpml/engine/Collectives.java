package io.drpml.engine;

import static io.drpml.transport.Transport.NEVER;

import io.drpml.MessageBuffer;
import io.drpml.SendMode;
import java.util.Arrays;

/** The operations that all ranks of a communicator take part in. Called inside the driver. */
final class Collectives {
  private final Engine engine;
  private final Context context;
  private final int rank;

  Collectives(Engine engine, Context communicators) {
    this.engine = engine;
    context = communicators.forCollectives();
    rank = context.rankOf(engine.rank());
  }

  void barrier() {
    disseminate(MessageBuffer.empty(), 0);
  }

  /** Every rank's value, in rank order. */
  long[] allGather(long own) {
    long[] rotated = new long[context.size()];
    rotated[0] = own;
    disseminate(MessageBuffer.of(rotated), Long.BYTES);
    long[] values = new long[rotated.length];
    Arrays.setAll(values, other -> rotated[Math.floorMod(rank - other, values.length)]);
    return values;
  }

  /**
   * Each round doubles what a rank knows. In the end, block i of the buffer is the first block of
   * the rank that is i places before this one.
   */
  private void disseminate(MessageBuffer blocks, long blockBytes) {
    int size = context.size();
    for (int distance = 1; distance < size; distance *= 2) {
      long bytes = Math.min(distance, size - distance) * blockBytes;
      Operation send =
          engine.send(
              blocks.slice(0, bytes),
              context,
              (rank + distance) % size,
              distance,
              SendMode.STANDARD);
      Operation receive =
          engine.receive(
              blocks.slice(distance * blockBytes, bytes),
              context,
              Math.floorMod(rank - distance, size),
              distance);
      receive.block(NEVER, false);
      send.finish();
      receive.result();
    }
  }
}
