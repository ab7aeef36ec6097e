package io.drpml.collective;

import io.drpml.MessageBuffer;
import java.util.List;

/** The collectives in which every rank hears from every other. */
final class Exchanges {
  /** Up to this total an allGather takes log n rounds, and copies; beyond it, n rounds. */
  private static final long MAX_STAGED_BYTES = 64 << 10;

  /** How many ranks an allToAll deals with at once, which bounds what converges on a receiver. */
  private static final int PARTNERS_AT_ONCE = 8;

  private Exchanges() {}

  static void barrier(Call call) {
    MessageBuffer none = MessageBuffer.empty();
    for (int distance = 1; distance < call.size; distance *= 2) {
      call.exchange(none, call.after(distance), none, call.after(-distance));
    }
  }

  static void allGather(Call call, MessageBuffer data, List<MessageBuffer> parts) {
    data.copyTo(parts.get(call.rank));
    long[] starts = new long[call.size + 1];
    for (int i = 0; i < call.size; i++) {
      starts[i + 1] = starts[i] + parts.get(call.after(-i)).bytes();
    }
    if (starts[call.size] <= MAX_STAGED_BYTES) {
      disseminate(call, parts, starts);
      return;
    }
    for (int i = 0; i < call.size - 1; i++) {
      call.exchange(
          parts.get(call.after(-i)), call.after(1), parts.get(call.after(-i - 1)), call.after(-1));
    }
  }

  static void allToAll(Call call, List<MessageBuffer> outgoing, List<MessageBuffer> incoming) {
    outgoing.get(call.rank).copyTo(incoming.get(call.rank));
    for (int i = 1; i < call.size; i++) {
      call.startReceive(incoming.get(call.after(-i)), call.after(-i));
      call.startSend(outgoing.get(call.after(i)), call.after(i));
      if (i % PARTNERS_AT_ONCE == 0) {
        call.await();
      }
    }
  }

  /** Each round doubles what a rank knows. The part of the rank i places back lies at start i. */
  private static void disseminate(Call call, List<MessageBuffer> parts, long[] starts) {
    MessageBuffer known = MessageBuffer.of(new byte[(int) starts[call.size]]);
    parts.get(call.rank).copyTo(known.slice(0, starts[1]));
    for (int distance = 1; distance < call.size; distance *= 2) {
      int count = Math.min(distance, call.size - distance);
      call.exchange(
          known.slice(0, starts[count]),
          call.after(distance),
          known.slice(starts[distance], starts[distance + count] - starts[distance]),
          call.after(-distance));
    }
    for (int i = 1; i < call.size; i++) {
      known.slice(starts[i], starts[i + 1] - starts[i]).copyTo(parts.get(call.after(-i)));
    }
  }
}
