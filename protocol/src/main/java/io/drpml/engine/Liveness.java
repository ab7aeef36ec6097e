package io.drpml.engine;

import static io.drpml.transport.Transport.NEVER;

import io.drpml.Quantities;
import io.drpml.RankFailure;
import io.drpml.Setting;
import io.drpml.Settings;
import java.time.Duration;

/**
 * Pings the quiet peers that something waits on, and fails those that stay silent or whose host
 * refuses them. Silence is added up sweep by sweep, so time for which this rank itself stood still
 * is held against no one.
 */
final class Liveness {
  private static final long MAX_SWEEP_NANOS = 100_000_000;
  private static final long MAX_REVIEW_NANOS = 1_000_000_000;

  /**
   * Outlasts a firewall's or a router's moment of resets, and still tells of a death in a second.
   */
  private static final long REFUSAL_NANOS = 500_000_000;

  private final int rank;
  private final Peers peers;
  private final Mailbox mailbox;
  private final Prospects prospects;
  private final Standstill standstill;
  private final Duration timeout;
  private final long sweepNanos;
  private final long reviewNanos;
  private long nextSweepNanos = NEVER;
  private long sinceReviewNanos;
  private boolean watchesAll;

  Liveness(int rank, Peers peers, Mailbox mailbox, Prospects prospects, Settings settings) {
    this.rank = rank;
    this.peers = peers;
    this.mailbox = mailbox;
    this.prospects = prospects;
    standstill = new Standstill(peers, settings);
    timeout = settings.get(Setting.PEER_TIMEOUT);
    sweepNanos = Math.min(MAX_SWEEP_NANOS, timeout.toNanos() / 32);
    reviewNanos = Math.min(MAX_REVIEW_NANOS, timeout.toNanos() / 8);
  }

  void watchAll(int ranks) {
    for (int other = 0; other < ranks && !watchesAll; other++) {
      if (other != rank) {
        Peer peer = peers.get(other);
        peers.watch(peer);
        if (peer.isUsable()) {
          peers.ping(peer);
        }
      }
    }
    watchesAll = true;
  }

  long deadline() {
    return nextSweepNanos == NEVER && isNeeded() ? 0 : nextSweepNanos;
  }

  void expire(long nowNanos) {
    if (nowNanos >= deadline()) {
      if (nextSweepNanos != NEVER) {
        sweep(nowNanos);
      }
      nextSweepNanos = isNeeded() ? nowNanos + sweepNanos : NEVER;
    }
  }

  private boolean isNeeded() {
    return !peers.watched.isEmpty() || mailbox.hasWildcardInquiries();
  }

  private void sweep(long nowNanos) {
    boolean anyWouldDo = watchesAll || mailbox.hasWildcardInquiries();
    for (int i = peers.watched.size() - 1; i >= 0; i--) {
      Peer peer = peers.watched.get(i);
      boolean heard = peer.heardSinceSweep;
      peer.heardSinceSweep = false;
      boolean awaited = peer.isAwaited(anyWouldDo);
      peer.silentNanos = heard || !awaited ? 0 : peer.silentNanos + sweepNanos;
      peer.refusedNanos =
          peer.silentNanos > 0 && peer.link.isRefused() ? peer.refusedNanos + sweepNanos : 0;
      peer.stuckNanos =
          peer.link.isStuck() && peer.silentNanos < reviewNanos ? peer.stuckNanos + sweepNanos : 0;
      peer.fullNanos = awaited && prospects.isFull(peer) ? peer.fullNanos + sweepNanos : 0;
      if (awaited) {
        check(nowNanos, peer);
      } else if (!heard && !peer.active) {
        peer.link.trim();
        peer.outgoing.trim();
        peer.watched = false;
        peers.watched.remove(i);
      }
    }
    standstill.sweep(sweepNanos, mailbox.hasWildcardInquiries());
    sinceReviewNanos += sweepNanos;
    if (sinceReviewNanos >= reviewNanos) {
      sinceReviewNanos = 0;
      prospects.review();
    }
  }

  private void check(long nowNanos, Peer peer) {
    if (peer.refusedNanos >= REFUSAL_NANOS && !peer.engine.hosts.isSeenRunning(peer.rank)) {
      peer.fail(
          RankFailure.Sign.GONE,
          "Rank %s finds that %s has gone: nothing listens at its address."
              .formatted(rank, peer.name()),
          " It was killed, crashed or had already closed, or a firewall rejects its traffic."
              + (peer.everHeard ? "" : Diagnosis.ofPeer(nowNanos, peer)));
    } else if (peer.silentNanos >= timeout.toNanos()) {
      peer.fail(
          RankFailure.Sign.SILENT,
          "Rank %s has heard nothing from %s for %s."
              .formatted(rank, peer.name(), Quantities.format(timeout)),
          " Check that rank %s is running; if long pauses are expected, raise peer.timeout.%s"
              .formatted(peer.rank, Diagnosis.ofPeer(nowNanos, peer)));
    } else if (peer.stuckNanos >= timeout.toNanos()) {
      peer.fail(
          RankFailure.Sign.DEAF,
          "Rank %s hears from %s, but nothing that it sends there has been acknowledged for %s."
              .formatted(rank, peer.name(), Quantities.format(timeout)),
          " Check for a path that works one way only, or that drops or damages all large packets."
              + Diagnosis.ofPeer(nowNanos, peer));
    } else if (peer.silentNanos > 0 || peer.outgoing.waitsForCredit()) {
      // The answer also carries credit, in case the ACK that freed some was lost.
      peers.ping(peer);
    }
  }
}
