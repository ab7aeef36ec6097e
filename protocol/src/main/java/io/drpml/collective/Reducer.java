package io.drpml.collective;

import io.drpml.MessageBuffer;
import io.drpml.Reduction;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The reductions. Data is taken a segment at a time, so that the memory needed is bounded. A
 * segment's result may overwrite that segment of the data or an earlier one.
 */
final class Reducer {
  private static final int SEGMENT_BYTES = 1 << 20;

  /** From here on an allReduce takes twice the rounds, to send each byte only twice. */
  private static final int MIN_HALVED_BYTES = 32 << 10;

  private final Call call;
  private final MessageBuffer data;
  private final Reduction reduction;
  private final Scratch scratch;
  private final int elementBytes;
  private final int segmentBytes;

  /** What this rank has combined so far, and room for what another has. They change roles. */
  private ByteBuffer own;

  private ByteBuffer other;

  /** Where the current segment lies in the data. */
  private long start;

  private int length;

  Reducer(Call call, MessageBuffer data, Reduction reduction, Scratch scratch) {
    this.call = call;
    this.data = data;
    this.reduction = reduction;
    elementBytes = reduction.elementBytes();
    segmentBytes = Math.max(1, SEGMENT_BYTES / elementBytes) * elementBytes;
    this.scratch = scratch;
    ByteBuffer[] pair = scratch.take((int) Math.min(segmentBytes, data.bytes()));
    own = pair[0];
    other = pair[1];
  }

  void reduce(MessageBuffer into, int root) {
    Bracket bracket = new Bracket(call.size, root);
    forEachSegment(
        () -> {
          if (takeSeat(bracket)) {
            climb(bracket, bracket.seatOf(root));
          }
          if (call.rank == root) {
            deliver(into, 0);
          }
        });
  }

  /** The buffer gets the part of the result from this byte on. */
  void allReduce(MessageBuffer into, long fromByte) {
    Bracket bracket = new Bracket(call.size, 0);
    forEachSegment(
        () -> {
          if (takeSeat(bracket)) {
            combineFromLevel(bracket, 1, 0, length);
            if (bracket.isPaired(call.rank)) {
              call.send(whole(own), call.rank ^ 1);
            }
          } else {
            call.receive(whole(own), call.rank ^ 1);
          }
          deliver(into, fromByte);
        });
  }

  void scan(MessageBuffer into, boolean inclusive) {
    forEachSegment(
        () -> {
          for (int distance = 1; distance < call.size; distance *= 2) {
            if (passUp(distance)) {
              combineWith(call.rank - distance, 0, length);
            }
          }
          if (inclusive) {
            deliver(into, 0);
          } else if (passUp(1)) {
            swap();
            deliver(into, 0);
          }
        });
  }

  /** Data of no length is one segment too, so that a rank that disagrees is found out. */
  private void forEachSegment(Runnable step) {
    do {
      length = (int) Math.min(segmentBytes, data.bytes() - start);
      data.pack(start, own, 0, length);
      step.run();
      start += length;
    } while (start < data.bytes());
    scratch.giveBack(own, other);
  }

  /**
   * Combines a pair's data in the one that holds its seat. Returns whether this rank has a seat.
   */
  private boolean takeSeat(Bracket bracket) {
    if (!bracket.isPaired(call.rank)) {
      return true;
    }
    boolean seated = bracket.holderOf(bracket.seatOf(call.rank)) == call.rank;
    if (seated) {
      takeFrom(call.rank ^ 1);
    } else {
      call.send(whole(own), call.rank ^ 1);
    }
    return seated;
  }

  /** At each level, the seat that is nearer the goal goes on. */
  private void climb(Bracket bracket, int goal) {
    int seat = bracket.seatOf(call.rank);
    for (int level = 1; level < bracket.seats(); level *= 2) {
      int partner = bracket.holderOf(seat ^ level);
      if (((seat ^ goal) & level) != 0) {
        call.send(whole(own), partner);
        return;
      }
      takeFrom(partner);
    }
  }

  /**
   * Completes a range of the segment on all seats. Partners exchange a short segment whole. Of a
   * long one each completes one half of the range, and then they exchange the halves.
   */
  private void combineFromLevel(Bracket bracket, int level, int from, int to) {
    if (level == bracket.seats()) {
      return;
    }
    int partner = bracket.holderOf(bracket.seatOf(call.rank) ^ level);
    if (length < MIN_HALVED_BYTES) {
      call.exchange(whole(own), partner, whole(other), partner);
      combineWith(partner, from, to);
      combineFromLevel(bracket, 2 * level, from, to);
      return;
    }
    int middle = from + (to - from) / elementBytes / 2 * elementBytes;
    boolean lower = call.rank < partner;
    int keptFrom = lower ? from : middle;
    int keptTo = lower ? middle : to;
    int givenFrom = lower ? middle : from;
    int givenTo = lower ? to : middle;
    call.exchange(part(own, givenFrom, givenTo), partner, part(other, keptFrom, keptTo), partner);
    combineWith(partner, keptFrom, keptTo);
    combineFromLevel(bracket, 2 * level, keptFrom, keptTo);
    call.exchange(part(own, keptFrom, keptTo), partner, part(own, givenFrom, givenTo), partner);
  }

  /** Sends to the rank this far above, and returns whether there is one as far below to hear. */
  private boolean passUp(int distance) {
    boolean hears = call.rank >= distance;
    if (hears) {
      call.startReceive(whole(other), call.rank - distance);
    }
    if (call.rank + distance < call.size) {
      call.startSend(whole(own), call.rank + distance);
    }
    call.await();
    return hears;
  }

  private void takeFrom(int partner) {
    call.receive(whole(other), partner);
    combineWith(partner, 0, length);
  }

  /** The lower rank's data is the left operand, whichever of the two this rank is. */
  private void combineWith(int partner, int from, int to) {
    if (call.rank < partner) {
      swap();
    }
    if (from < to) {
      call.compute(() -> reduction.combine(view(other, from, to), view(own, from, to)));
    }
  }

  private void swap() {
    ByteBuffer former = own;
    own = other;
    other = former;
  }

  private void deliver(MessageBuffer into, long fromByte) {
    long from = Math.max(start, fromByte);
    long to = Math.min(start + length, fromByte + into.bytes());
    if (from < to) {
      call.compute(
          () -> into.unpack(from - fromByte, own, (int) (from - start), (int) (to - from)));
    }
  }

  private MessageBuffer whole(ByteBuffer buffer) {
    return part(buffer, 0, length);
  }

  private static MessageBuffer part(ByteBuffer buffer, int from, int to) {
    return MessageBuffer.of(buffer).slice(from, to - from);
  }

  private static ByteBuffer view(ByteBuffer buffer, int from, int to) {
    return buffer.slice(from, to - from).order(ByteOrder.nativeOrder());
  }
}
