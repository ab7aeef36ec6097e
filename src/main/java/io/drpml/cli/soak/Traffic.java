package io.drpml.cli.soak;

import io.drpml.faultinject.check.Payloads;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** The messages of a soak. Both ends of a link work them out from the seed and their numbers. */
final class Traffic {
  static final int MAX_BYTES = 16 << 20;
  static final int SMALL_BYTES = 4 << 10;

  /** The most messages that cross a link in one round. */
  static final int ROUND_MESSAGES = 64;

  private final Payloads payloads;

  /** How a message is sent. The blocking sends wait before the next one starts. */
  enum Mode {
    ISEND,
    ISSEND,
    SEND,
    SSEND
  }

  record Message(int bytes, Mode mode, boolean onHeap) {}

  Traffic(long seed) {
    payloads = new Payloads(seed, MAX_BYTES);
  }

  Message message(int source, int destination, long sequence) {
    SplittableRandom random = payloads.randomFor(source, destination, sequence);
    int bytes = size(random);
    int draw = random.nextInt(100);
    Mode mode =
        draw < 70 ? Mode.ISEND : draw < 90 ? Mode.ISSEND : draw < 98 ? Mode.SEND : Mode.SSEND;
    return new Message(bytes, mode, bytes <= 1 << 20 && random.nextBoolean());
  }

  ByteBuffer payload(int source, int destination, long sequence) {
    return payloads.of(
        source, destination, sequence, message(source, destination, sequence).bytes());
  }

  /** The messages from this number on that make up one round: at least one, and 16 MiB at most. */
  List<Message> round(int source, int destination, long firstSequence) {
    List<Message> messages = new ArrayList<>();
    for (long bytes = 0; messages.size() < ROUND_MESSAGES; ) {
      Message next = message(source, destination, firstSequence + messages.size());
      bytes += next.bytes();
      if (bytes > MAX_BYTES) {
        break;
      }
      messages.add(next);
    }
    return messages;
  }

  /** Nine in ten are small. Each order of magnitude gets its share, the largest a thinner one. */
  private static int size(SplittableRandom random) {
    if (random.nextInt(10) > 0) {
      return (int) Math.pow(SMALL_BYTES + 1, random.nextDouble()) - 1;
    }
    double share = 1.02 * Math.pow(random.nextDouble(), 2);
    return (int)
        Math.min(MAX_BYTES, SMALL_BYTES * Math.pow((double) MAX_BYTES / SMALL_BYTES, share));
  }
}
