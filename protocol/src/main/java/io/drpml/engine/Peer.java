package io.drpml.engine;

import io.drpml.PeerFailedException;
import io.drpml.RankFailure;
import io.drpml.reliability.Inlet;
import io.drpml.reliability.Link;
import io.drpml.reliability.Port;
import io.drpml.transport.Memory;
import io.drpml.wire.AckHeader;
import io.drpml.wire.FrameType;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All that a rank knows of another, or of itself as a destination. */
final class Peer implements Inlet {
  final Engine engine;
  final int rank;
  final Link link;
  final Outgoing outgoing;
  final Incoming incoming;

  /** Unmatched receives that name this peer. */
  int postedReceives;

  /** Its messages that wait here for a receive, and for how long they have filled its credit. */
  int keptMessages;

  long fullNanos;

  /** Whether the lists in {@link Peers} hold this peer. */
  boolean active;

  boolean watched;

  boolean everHeard;
  boolean heardSinceSweep;
  long silentNanos;
  long refusedNanos;

  /** For how long it has been heard from, and has acknowledged nothing that waits. */
  long stuckNanos;

  /** Why operations with this peer fail, once it has closed or failed. */
  private @Nullable Supplier<RuntimeException> ending;

  /** Why no further message will come from this peer, once that is known. */
  private @Nullable Supplier<RuntimeException> noMoreMessages;

  private boolean failed;

  Peer(Engine engine, Port port, PullLimits pullLimits, int rank) {
    this.engine = engine;
    this.rank = rank;
    link = new Link(port, rank, this);
    outgoing = new Outgoing(this, port.limits().eagerBytes());
    incoming = new Incoming(this, pullLimits);
  }

  String name() {
    String host = engine.hosts.nameOf(rank);
    return "rank " + rank + (host.isEmpty() ? "" : " (" + host + ")");
  }

  boolean isUsable() {
    return ending == null && !link.isClosing();
  }

  /** A failed peer's frames are ignored, and it is sent none. */
  boolean hasFailed() {
    return failed;
  }

  @Nullable Supplier<RuntimeException> ending() {
    return ending;
  }

  @Nullable Supplier<RuntimeException> whyNoMoreMessages() {
    return noMoreMessages;
  }

  boolean isDrained() {
    return link.isDrained() && outgoing.isIdle() && incoming.isIdle();
  }

  /** Whether something here cannot end until the peer answers. */
  boolean isAwaited() {
    return !failed
        && (!isDrained() || postedReceives > 0 || (link.isClosing() && !link.isClosed()));
  }

  /** The same, for a rank that may be waiting for word from any peer at all. */
  boolean isAwaited(boolean anyWouldDo) {
    return isAwaited() || (anyWouldDo && isUsable());
  }

  void onAck(long nowNanos, AckHeader ack) {
    link.onAck(nowNanos, ack);
    if (ending == null && link.isPeerClosing()) {
      end("Rank " + rank + " has closed.", "");
    }
    outgoing.onCreditChanged();
  }

  /** Moves the close on, as far as the link's state allows. */
  void close(long nowNanos) {
    outgoing.finish();
    if (everHeard && isDrained()) {
      link.close(nowNanos);
    }
  }

  void onFinished() {
    expectNoMore(
        () ->
            new PeerFailedException(rank, "Rank " + rank + " is closing, and will send no more."));
  }

  @Override
  public void onBundle(
      FrameType type, boolean networkOrder, Memory memory, int offset, int length) {
    engine.inbound().readBundle(this, type, networkOrder, memory, offset, length);
  }

  @Override
  public void onViolation(String what) {
    fail(
        RankFailure.Sign.CONFUSED,
        "The protocol was broken by " + name() + ": it sent " + what + ".",
        " Check that all ranks run the same version of drpml.");
  }

  void fail(RankFailure.Sign sign, String whatHappened, String advice) {
    failed = true;
    if (ending == null) {
      end(whatHappened, advice);
      engine.failures.add(new RankFailure(rank, engine.hosts.nameOf(rank), sign, whatHappened));
    }
  }

  private void end(String whatHappened, String advice) {
    int unacknowledged = link.undeliveredMessages();
    String doubt =
        switch (unacknowledged) {
          case 0 -> "";
          case 1 -> " 1 message is unacknowledged and may or may not have arrived.";
          default ->
              " "
                  + unacknowledged
                  + " messages are unacknowledged and may or may not have arrived.";
        };
    Supplier<RuntimeException> cause =
        () -> new PeerFailedException(rank, whatHappened + doubt + advice);
    ending = cause;
    link.abandon();
    incoming.failAll(cause);
    outgoing.failAll(cause);
    if (unacknowledged > 0) {
      engine.losses.onCopiesLost(cause);
    }
    if (keptMessages > 0) {
      engine.mailbox().dropEnvelopesFrom(rank);
    }
    expectNoMore(cause);
  }

  private void expectNoMore(Supplier<RuntimeException> cause) {
    if (noMoreMessages == null) {
      noMoreMessages = cause;
      if (postedReceives > 0) {
        engine.mailbox().failInquiries(rank, inquiry -> cause);
      }
    }
  }
}
