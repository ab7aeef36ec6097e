package io.drpml.engine;

import static io.drpml.transport.Transport.NEVER;

import io.drpml.Quantities;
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
  private final Prospects prospects;
  private final Duration timeout;
  private final long sweepNanos;
  private final long quietNanos;
  private long nextSweepNanos = NEVER;
  private long sinceReviewNanos;

  Liveness(int rank, Peers peers, Mailbox mailbox, Prospects prospects, Duration timeout) {
    this.rank = rank;
    this.peers = peers;
    this.mailbox = mailbox;
    this.prospects = prospects;
    this.timeout = timeout;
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
    for (int i = peers.watched.size() - 1; i >= 0; i--) {
      Peer peer = peers.watched.get(i);
      boolean heard = peer.heardSinceSweep;
      peer.heardSinceSweep = false;
      boolean awaited = peer.isAwaited() || (anyWouldDo && peer.isUsable());
      peer.silentNanos = heard || !awaited ? 0 : peer.silentNanos + sweepNanos;
      peer.fullNanos = awaited && prospects.isFull(peer) ? peer.fullNanos + sweepNanos : 0;
      if (awaited) {
        check(peer);
      } else if (!heard && !peer.active) {
        peer.link.trim();
        peer.outgoing.trim();
        peer.watched = false;
        peers.watched.remove(i);
      }
    }
    sinceReviewNanos += sweepNanos;
    if (sinceReviewNanos >= quietNanos) {
      sinceReviewNanos = 0;
      prospects.review();
    }
  }

  private void check(Peer peer) {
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
