package io.drpml.engine;

import static io.drpml.transport.Transport.NEVER;

import io.drpml.Communicator;
import io.drpml.PeerFailedException;
import io.drpml.reliability.Port;
import io.drpml.wire.Identity;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A rank's peers. One that was never contacted is a null; one that is idle is in neither list. */
final class Peers {
  private final Engine engine;
  private final Port port;
  private final PullLimits pullLimits;
  private final Identity self;
  private final @Nullable Peer[] byRank;
  private final List<Peer> contacted = new ArrayList<>();

  /** Those with a deadline: each pass serves them. */
  final List<Peer> active = new ArrayList<>();

  /** Those that were lately busy or awaited: each liveness sweep looks at them. */
  final List<Peer> watched = new ArrayList<>();

  private int endedOthers;

  Peers(Engine engine, Port port, PullLimits pullLimits, Identity self) {
    this.pullLimits = pullLimits;
    this.engine = engine;
    this.port = port;
    this.self = self;
    byRank = new Peer[self.size()];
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

  void watch(Peer peer) {
    if (!peer.watched) {
      peer.watched = true;
      watched.add(peer);
    }
  }

  void watchAll() {
    for (int rank = 0; rank < self.size(); rank++) {
      watch(get(rank));
    }
  }

  void onEnded(Peer peer) {
    endedOthers += peer.rank == self.rank() ? 0 : 1;
  }

  /** The error for a receive or probe that no rank is left to send to, or null if one is. */
  @Nullable Supplier<RuntimeException> whyNoneCanCome(Inquiry inquiry) {
    if (inquiry.source != Communicator.ANY_SOURCE) {
      return get(inquiry.source).whyNoMoreMessages();
    }
    Context context = inquiry.context;
    if (context.size() == 1 || endedOthers < context.size() - 1 || !get(self.rank()).isDrained()) {
      return null;
    }
    for (int rank = 0; rank < context.size(); rank++) {
      int jobRank = context.jobRank(rank);
      if (jobRank != self.rank() && get(jobRank).whyNoMoreMessages() == null) {
        return null;
      }
    }
    return () ->
        new PeerFailedException(
            Communicator.ANY_SOURCE,
            "Rank "
                + self.rank()
                + " waits for a message from any rank, but all others have closed or failed.");
  }
}
