package io.drpml.engine;

import static io.drpml.transport.Transport.NEVER;

import io.drpml.reliability.Port;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rank's peers. One that was never contacted is a null; one that is idle is in neither list. */
final class Peers {
  private final Engine engine;
  private final Port port;
  private final PullLimits pullLimits;
  private final @Nullable Peer[] byRank;
  private final List<Peer> contacted = new ArrayList<>();

  /** Those with a deadline: each pass serves them. */
  final List<Peer> active = new ArrayList<>();

  /** Those that were lately busy or awaited: each liveness sweep looks at them. */
  final List<Peer> watched = new ArrayList<>();

  Peers(Engine engine, Port port, PullLimits pullLimits, int ranks) {
    this.engine = engine;
    this.port = port;
    this.pullLimits = pullLimits;
    byRank = new Peer[ranks];
  }

  Peer get(int rank) {
    Peer peer = byRank[rank];
    if (peer == null) {
      peer = new Peer(engine, port, pullLimits, rank);
      byRank[rank] = peer;
      contacted.add(peer);
    }
    return peer;
  }

  List<Peer> contacted() {
    return contacted;
  }

  void activate(Peer peer) {
    if (!peer.active) {
      peer.active = true;
      active.add(peer);
      watch(peer);
    }
  }

  /** Also moves the first to the end, so that a full transport refuses each in turn. */
  void dropIdle() {
    int kept = 0;
    for (int i = 0; i < active.size(); i++) {
      Peer peer = active.get(i);
      peer.active = !peer.hasFailed() && peer.link.nextDeadline() != NEVER;
      if (peer.active && kept++ != i) {
        active.set(kept - 1, peer);
      }
    }
    while (active.size() > kept) {
      active.remove(active.size() - 1);
    }
    if (kept > 1) {
      active.add(active.remove(0));
    }
  }

  /** The ping leaves with the next pass. */
  void ping(Peer peer) {
    peer.link.ping();
    activate(peer);
  }

  void watch(Peer peer) {
    if (!peer.watched) {
      peer.watched = true;
      watched.add(peer);
    }
  }
}
