package io.drpml.faultinject;

import com.google.common.hash.Hashing;
import io.drpml.transport.Transport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The dice of the way to one peer on one rail, and what has come of them under every plan. */
@SuppressWarnings("EnumOrdinal")
final class LinkFaults {
  private static final int KINDS = FaultKind.values().length;

  /** In the order of their kinds, so those that lose a frame come first. */
  Dice[] onFrames = {};

  Dice[] onWrites = {};

  /** The rank's age when the first rule for frames comes into force, or {@code NEVER}. */
  long calmUntilNanos;

  private final long[] chances = new long[KINDS];
  private final double[] expected = new double[KINDS];
  private final long[] applied = new long[KINDS];

  /** A rate of zero gets no dice and no place in the seeding, so it leaves the run as it was. */
  void arm(List<Rule> rules, long seed, int rank, int peer) {
    List<Dice> frames = new ArrayList<>();
    List<Dice> writes = new ArrayList<>();
    for (FaultKind kind : FaultKind.values()) {
      int nth = 0;
      for (Rule rule : rules) {
        Rule.Fault fault = rule.faults().get(kind);
        if (fault != null && fault.odds().rate() > 0 && rule.selector().coversLink(rank, peer)) {
          long streamSeed =
              Hashing.murmur3_128()
                  .newHasher()
                  .putLong(seed)
                  .putInt(rank)
                  .putInt(peer)
                  .putUnencodedChars(kind.name())
                  .putInt(nth++)
                  .hash()
                  .asLong();
          (kind.isBeneathFraming() ? writes : frames).add(new Dice(rule, kind, fault, streamSeed));
        }
      }
    }
    onFrames = frames.toArray(Dice[]::new);
    onWrites = writes.toArray(Dice[]::new);
    calmUntilNanos =
        frames.stream().mapToLong(dice -> dice.schedule.afterNanos()).min().orElse(Transport.NEVER);
  }

  /** The frame or write that the dice considered has gone by. */
  void settle(Dice dice, boolean struck) {
    if (dice.isDeciding()) {
      int kind = dice.kind.ordinal();
      chances[kind]++;
      expected[kind] += dice.rate;
      applied[kind] += struck ? 1 : 0;
    }
    dice.pass();
  }

  FaultCount count(FaultKind kind) {
    int index = kind.ordinal();
    return new FaultCount(chances[index], expected[index], applied[index]);
  }

  long applied() {
    return Arrays.stream(applied).sum();
  }
}
