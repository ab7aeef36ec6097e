package io.drpml.cli.soak;

import com.google.common.primitives.Longs;
import io.drpml.SendMode;
import io.drpml.faultinject.check.Payloads;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** The messages of a soak. Both ends of a link work them out from the seed and their numbers. */
final class Traffic {
  /** The most messages that cross a link in one round. */
  static final int ROUND_MESSAGES = 64;

  /** An incast has room for many senders at once, and so less for each. */
  private static final int INCAST_ROUND_BYTES = 1 << 20;

  /** Under a rate cap, so that traffic stays even. */
  private static final int MIN_ROUNDS_PER_SECOND = 10;

  private final SizeMix sizes;
  private final Payloads payloads;
  private final long roundBytes;

  /** The next message may be held back until this one is done, as after a blocking send. */
  record Message(int bytes, SendMode mode, boolean holdsBackNext, boolean onHeap) {}

  Traffic(long seed, SoakPlan plan) {
    boolean incast = plan.pattern() == TrafficPattern.INCAST;
    sizes =
        incast && plan.sizes().mostlySmall()
            ? new SizeMix(0, INCAST_ROUND_BYTES, true)
            : plan.sizes();
    payloads = new Payloads(seed, sizes.maxBytes());
    roundBytes =
        Longs.min(
            incast ? INCAST_ROUND_BYTES : SizeMix.MAX_BYTES,
            (long) ROUND_MESSAGES * sizes.maxBytes(),
            plan.bytesPerSecond() == 0
                ? Long.MAX_VALUE
                : plan.bytesPerSecond() / MIN_ROUNDS_PER_SECOND);
  }

  /** Room for any round. */
  int arenaBytes() {
    return (int) Math.max(roundBytes, sizes.maxBytes());
  }

  Message message(int source, int destination, long sequence) {
    SplittableRandom random = payloads.randomFor(source, destination, sequence);
    int bytes = sizes.draw(random);
    return new Message(
        bytes,
        random.nextInt(5) == 0 ? SendMode.SYNCHRONOUS : SendMode.STANDARD,
        random.nextInt(10) == 0,
        bytes <= 1 << 20 && random.nextBoolean());
  }

  ByteBuffer payload(int source, int destination, long sequence) {
    return payloads.of(
        source, destination, sequence, message(source, destination, sequence).bytes());
  }

  /** The messages from this number on that make up one round, at least one. */
  List<Message> round(int source, int destination, long firstSequence) {
    List<Message> messages = new ArrayList<>();
    for (long bytes = 0; messages.size() < ROUND_MESSAGES; ) {
      Message next = message(source, destination, firstSequence + messages.size());
      bytes += next.bytes();
      if (bytes > roundBytes && !messages.isEmpty()) {
        break;
      }
      messages.add(next);
    }
    return messages;
  }
}
