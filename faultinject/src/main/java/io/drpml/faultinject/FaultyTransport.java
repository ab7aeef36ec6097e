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
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Applies a plan to the frames that a rank sends. It damages copies, never the sender's bytes. */
public final class FaultyTransport extends ForwardingTransport implements FaultSource {
  private final RailFaults faults;
  private final HeldFrames.Store store;
  private final HeldFrames held;
  private final HitFrame copy = new HitFrame();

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

  @Override
  public void reportFaultsTo(Consumer<String> newWitness) {
    witness = newWitness;
  }

  /** What the plan has done so far, on all links. */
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
    if (faults.ageNanos() < link.calmUntilNanos) {
      return inner.trySend(nowNanos, peer, priority, header, payload);
    }
    Dice[] onFrames = link.onFrames;
    Fate fate = roll(onFrames, FrameHeader.peekType(header), payload.hasRemaining());
    if (fate == Fate.SPARED && !inner.trySend(nowNanos, peer, priority, header, payload)) {
      return false;
    }
    if (fate == Fate.ALTERED) {
      if (held.isFull()) {
        return false;
      }
      copy.load(nowNanos, peer, header, payload);
    }
    for (Dice dice : onFrames) {
      boolean struck = dice.hits() && (fate == Fate.LOST || dice.action.apply(copy, dice.random));
      link.settle(dice, struck);
      if (struck && witness != null) {
        witness.accept(dice.kind.word());
      }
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

  /** Losses come first, so a lost frame is a chance for no other fault. */
  private Fate roll(Dice[] onFrames, @Nullable FrameType type, boolean hasPayload) {
    Fate fate = Fate.SPARED;
    for (Dice dice : onFrames) {
      if (dice.consider(faults.ageNanos(), type, hasPayload, fate == Fate.LOST)) {
        fate = dice.kind.losesFrame() ? Fate.LOST : Fate.ALTERED;
      }
    }
    return fate;
  }
}
