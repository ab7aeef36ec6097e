package io.drpml.faultinject;

import com.google.common.hash.Hashing;
import io.drpml.transport.Block;
import io.drpml.transport.ForwardingTransport;
import io.drpml.transport.Priority;
import io.drpml.transport.Transport;
import io.drpml.wire.FrameHeader;
import io.drpml.wire.FrameType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Applies a plan to the frames that a rank sends. It damages copies, never the sender's bytes. */
public final class FaultyTransport extends ForwardingTransport {
  /** A reordered frame is held for between a quarter of this time and all of it. */
  private static final long MAX_REORDER_NANOS = 200_000;

  private final FaultPlan plan;
  private final long seed;
  private final int rank;
  private final HeldFrames held = new HeldFrames();
  private final List<@Nullable List<Dice>> diceByPeer = new ArrayList<>();
  private final List<Dice> rolled = new ArrayList<>();
  private boolean healed;

  public FaultyTransport(Transport inner, FaultPlan plan, long seed, int rank) {
    super(inner);
    this.plan = plan;
    this.seed = seed;
    this.rank = rank;
  }

  /** No more faults from now on. Frames already held still leave at their time. */
  public void heal() {
    healed = true;
  }

  public FaultCount count(FaultKind kind) {
    return diceByPeer.stream()
        .filter(Objects::nonNull)
        .flatMap(List::stream)
        .filter(dice -> dice.kind == kind)
        .map(Dice::count)
        .reduce(FaultCount.NONE, FaultCount::plus);
  }

  @Override
  public boolean trySend(
      long nowNanos, int peer, Priority priority, ByteBuffer header, ByteBuffer payload) {
    Fate fate = healed ? Fate.SPARED : roll(diceFor(peer), FrameHeader.peekType(header));
    boolean taken =
        switch (fate) {
          case SPARED -> inner.trySend(nowNanos, peer, priority, header, payload);
          case LOST -> true;
          case ALTERED -> tryAlter(nowNanos, peer, priority, header, payload);
        };
    for (int i = 0; taken && i < rolled.size(); i++) {
      rolled.get(i).commit();
    }
    rolled.clear();
    return taken;
  }

  @Override
  public long flush(long nowNanos) {
    held.sendDue(nowNanos, inner);
    return inner.flush(nowNanos);
  }

  @Override
  public long nextDeadline() {
    return Math.min(held.nextDeadline(), inner.nextDeadline());
  }

  private enum Fate {
    SPARED,
    LOST,
    ALTERED
  }

  /** Losses come first in the list, so a lost frame counts for no other fault. */
  private Fate roll(List<Dice> link, @Nullable FrameType type) {
    Fate fate = Fate.SPARED;
    for (int i = 0; i < link.size() && fate != Fate.LOST; i++) {
      Dice dice = link.get(i);
      if (dice.rule.coversType(type)) {
        rolled.add(dice);
        if (dice.roll()) {
          fate = dice.kind == FaultKind.LOSS ? Fate.LOST : Fate.ALTERED;
        }
      }
    }
    return fate;
  }

  private boolean tryAlter(
      long nowNanos, int peer, Priority priority, ByteBuffer header, ByteBuffer payload) {
    if (held.isFull()) {
      return false;
    }
    long dueNanos = nowNanos;
    for (int i = 0; i < rolled.size(); i++) {
      dueNanos += rolled.get(i).roll() ? holdNanos(rolled.get(i)) : 0;
    }
    Block copy = held.add(dueNanos, peer, priority, header, payload);
    for (int i = 0; i < rolled.size(); i++) {
      Dice dice = rolled.get(i);
      if (dice.roll() && dice.kind == FaultKind.DUPLICATE) {
        held.add(dueNanos, peer, priority, header, payload);
      } else if (dice.roll() && dice.kind == FaultKind.CORRUPT) {
        flipBit(copy, dice.random.nextInt(Byte.SIZE * (header.remaining() + payload.remaining())));
      }
    }
    held.sendDue(nowNanos, inner);
    return true;
  }

  private static long holdNanos(Dice dice) {
    long jitter = dice.rule.jitterNanos();
    return switch (dice.kind) {
      case REORDER -> dice.random.nextLong(MAX_REORDER_NANOS / 4, MAX_REORDER_NANOS);
      case DELAY -> Math.max(0, dice.rule.delayNanos() + dice.random.nextLong(-jitter, jitter + 1));
      case LOSS, CORRUPT, DUPLICATE -> 0;
    };
  }

  private static void flipBit(Block frame, int bit) {
    int offset = frame.offset() + bit / Byte.SIZE;
    frame.memory().putByte(offset, (byte) (frame.memory().getByte(offset) ^ 1 << bit % Byte.SIZE));
  }

  private List<Dice> diceFor(int peer) {
    while (diceByPeer.size() <= peer) {
      diceByPeer.add(null);
    }
    List<Dice> link = diceByPeer.get(peer);
    if (link == null) {
      link = makeDice(peer);
      diceByPeer.set(peer, link);
    }
    return link;
  }

  /** A rate of zero gets no dice and no place in the seeding, so it leaves the run as it was. */
  private List<Dice> makeDice(int peer) {
    List<Dice> link = new ArrayList<>();
    for (FaultKind kind : FaultKind.values()) {
      int nth = 0;
      for (Rule rule : plan.rules()) {
        double rate = rule.rates().getOrDefault(kind, 0.0);
        if (rate > 0 && rule.coversLink(rank, peer)) {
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
          link.add(new Dice(rule, kind, rate, streamSeed));
        }
      }
    }
    return link;
  }
}
