package io.drpml.engine;

import static io.drpml.transport.Transport.NEVER;

import io.drpml.Communicator;
import io.drpml.DrpmlException;
import io.drpml.Quantities;
import io.drpml.Setting;
import io.drpml.Settings;
import java.time.Duration;

/**
 * Pings the quiet peers that something waits on, and fails those that stay silent. Silence is added
 * up sweep by sweep, so time for which this rank itself stood still is held against no one.
 */
final class Liveness {
  private static final long MAX_SWEEP_NANOS = 100_000_000;
  private static final long MAX_QUIET_NANOS = 1_000_000_000;

  private final int rank;
  private final Peers peers;
  private final Mailbox mailbox;
  private final Duration timeout;
  private final int envelopeLimit;
  private final long sweepNanos;
  private final long quietNanos;
  private long nextSweepNanos = NEVER;
  private long wildcardWaitNanos;

  Liveness(int rank, Peers peers, Mailbox mailbox, Settings settings) {
    this.rank = rank;
    this.peers = peers;
    this.mailbox = mailbox;
    timeout = settings.get(Setting.PEER_TIMEOUT);
    envelopeLimit = settings.get(Setting.CREDIT_ENVELOPES);
    sweepNanos = Math.min(MAX_SWEEP_NANOS, timeout.toNanos() / 32);
    quietNanos = Math.min(MAX_QUIET_NANOS, timeout.toNanos() / 8);
  }

  long deadline() {
    return nextSweepNanos == NEVER && isNeeded() ? 0 : nextSweepNanos;
  }

  void expire(long nowNanos) {
    if (nowNanos >= deadline()) {
      if (nextSweepNanos != NEVER) {
        sweep();
      }
      nextSweepNanos = isNeeded() ? nowNanos + sweepNanos : NEVER;
    }
  }

  private boolean isNeeded() {
    return !peers.watched.isEmpty() || mailbox.hasWildcardInquiries();
  }

  private void sweep() {
    boolean anyWouldDo = mailbox.hasWildcardInquiries();
    boolean heardNoOne = peers.watched.stream().noneMatch(peer -> peer.heardSinceSweep);
    // While some peer speaks, a wildcard receive has hope, and there is no need to ask them all.
    wildcardWaitNanos = anyWouldDo && heardNoOne ? wildcardWaitNanos + sweepNanos : 0;
    if (wildcardWaitNanos >= 2 * quietNanos) {
      peers.watchAll();
      mailbox.failInquiries(Communicator.ANY_SOURCE, peers::whyNoneCanCome);
    }
    for (int i = peers.watched.size() - 1; i >= 0; i--) {
      Peer peer = peers.watched.get(i);
      boolean heard = peer.heardSinceSweep;
      peer.heardSinceSweep = false;
      boolean awaited = peer.isAwaited() || (anyWouldDo && peer.isUsable() && peer.rank != rank);
      peer.silentNanos = heard || !awaited ? 0 : peer.silentNanos + sweepNanos;
      if (awaited) {
        check(peer);
      } else if (!heard && !peer.active) {
        peer.link.trim();
        peer.watched = false;
        peers.watched.remove(i);
      }
    }
  }

  /** While a peer's credit is used up, no message can come that a posted receive would match. */
  private void checkForDeadlock(Peer peer) {
    boolean full = peer.keptMessages >= envelopeLimit && peer.postedReceives > 0;
    peer.fullNanos = full ? peer.fullNanos + sweepNanos : 0;
    if (peer.fullNanos >= timeout.toNanos()) {
      mailbox.failInquiries(
          peer.rank, inquiry -> inquiry.blockedThreads == 0 ? null : () -> deadlock(peer, inquiry));
    }
  }

  private DrpmlException deadlock(Peer peer, Inquiry inquiry) {
    return new DrpmlException(
        "Rank %s holds %s unreceived messages from rank %s, which is the limit, and none matches %s. Receive some of them first, or raise credit.envelopes."
            .formatted(rank, envelopeLimit, peer.rank, inquiry));
  }

  private void check(Peer peer) {
    checkForDeadlock(peer);
    if (peer.silentNanos >= timeout.toNanos()) {
      peer.fail(
          "Rank %s has heard nothing from rank %s for %s."
              .formatted(rank, peer.rank, Quantities.format(timeout)),
          " Check that rank %s is running; if long pauses are expected, raise peer.timeout."
              .formatted(peer.rank));
    } else if (peer.silentNanos >= quietNanos || peer.outgoing.waitsForCredit()) {
      // The answer also carries credit, in case the ACK that freed some was lost.
      peer.link.ping();
      peers.activate(peer);
    }
  }
}
