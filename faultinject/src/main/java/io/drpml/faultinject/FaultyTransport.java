package io.drpml.faultinject;

import static io.drpml.transport.Transport.NEVER;

import io.drpml.trace.FaultSource;
import io.drpml.transport.ForwardingTransport;
import io.drpml.transport.FrameSink;
import io.drpml.transport.Priority;
import io.drpml.transport.Transport;
import io.drpml.wire.FrameHeader;
import io.drpml.wire.FrameType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Applies a plan to the frames that a rank sends. It damages copies, never the sender's bytes. */
public final class FaultyTransport extends ForwardingTransport implements FaultSource {
  private final RailFaults faults;
  private final HeldFrames.Store store;
  private final HeldFrames held;
  private final HitFrame copy = new HitFrame();

  /** The dice that see the frame being sent, and of those the ones that decide its fate. */
  private final List<Dice> watching = new ArrayList<>();

  private final List<Dice> deciding = new ArrayList<>();

  private @Nullable Consumer<String> witness;

  /**
   * Stands alone round any transport. The plan's times count from the first call that tells the
   * time. Rules for rails, and faults beneath TCP's framing, need a {@link FaultInjector}.
   */
  public FaultyTransport(Transport inner, FaultPlan plan, long seed, int rank) {
    this(inner, new RailFaults(seed, rank, 0, NEVER), new HeldFrames.Store());
    faults.follow(plan.checkRails(List.of("")), "");
  }

  FaultyTransport(Transport inner, RailFaults faults, HeldFrames.Store store) {
    super(inner);
    this.faults = faults;
    this.store = store;
    held = new HeldFrames(store);
  }

  /** No more faults from now on. Frames already held still leave at their time. */
  public void heal() {
    faults.follow(FaultPlan.NONE, "");
  }

  @Override
  public void reportFaultsTo(Consumer<String> newWitness) {
    witness = newWitness;
  }

  public FaultCount count(FaultKind kind) {
    return faults.count(kind);
  }

  @Override
  public boolean trySend(
      long nowNanos, int peer, Priority priority, ByteBuffer header, ByteBuffer payload) {
    return faults.isIdle()
        ? inner.trySend(nowNanos, peer, priority, header, payload)
        : tryWithFaults(nowNanos, peer, priority, header, payload);
  }

  @Override
  public long flush(long nowNanos) {
    faults.onTime(nowNanos);
    held.sendDue(nowNanos, inner);
    return inner.flush(nowNanos);
  }

  @Override
  public int poll(long nowNanos, FrameSink sink) {
    faults.onTime(nowNanos);
    return inner.poll(nowNanos, sink);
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

  private boolean tryWithFaults(
      long nowNanos, int peer, Priority priority, ByteBuffer header, ByteBuffer payload) {
    faults.onTime(nowNanos);
    LinkFaults link = faults.to(peer);
    Fate fate = roll(link.onFrames, FrameHeader.peekType(header), payload.hasRemaining());
    if (fate == Fate.SPARED
        ? !inner.trySend(nowNanos, peer, priority, header, payload)
        : fate == Fate.ALTERED && held.isFull()) {
      return false;
    }
    if (fate == Fate.ALTERED) {
      copy.load(nowNanos, peer, header, payload);
    }
    for (int i = 0; i < deciding.size(); i++) {
      Dice dice = deciding.get(i);
      boolean struck = dice.roll() && (fate == Fate.LOST || dice.action.apply(copy, dice.random));
      link.record(dice, struck);
      if (struck && witness != null) {
        witness.accept(dice.kind.word());
      }
    }
    for (int i = 0; i < watching.size(); i++) {
      watching.get(i).pass();
    }
    if (fate == Fate.ALTERED && !copy.dropped) {
      store.longestHoldNanos = Math.max(store.longestHoldNanos, copy.holdNanos);
      held.add(copy.dueNanos(), peer, priority, copy.bytes(), HeldFrames.NO_PAYLOAD);
      for (int i = 0; i < copy.duplicates; i++) {
        held.add(copy.dueNanos(), peer, priority, header, payload);
      }
      held.sendDue(nowNanos, inner);
    }
    return true;
  }

  /** Losses come first in the list, so a lost frame is a chance for no other fault. */
  private Fate roll(List<Dice> link, @Nullable FrameType type, boolean hasPayload) {
    watching.clear();
    deciding.clear();
    Fate fate = Fate.SPARED;
    for (int i = 0; i < link.size(); i++) {
      Dice dice = link.get(i);
      if (dice.sees(faults.ageNanos(), type, hasPayload)) {
        watching.add(dice);
        if (fate != Fate.LOST && dice.isItsTurn()) {
          deciding.add(dice);
          if (dice.roll()) {
            fate = dice.kind.losesFrame() ? Fate.LOST : Fate.ALTERED;
          }
        }
      }
    }
    return fate;
  }
}
