package io.drpml.engine;

import io.drpml.Communicator;
import io.drpml.DrpmlException;
import io.drpml.PeerFailedException;
import io.drpml.Setting;
import io.drpml.Settings;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a wait that can never end into an error: no rank is left to send the message, or those that
 * are have used up their credit with other messages. A receive that no one waits on is left alone,
 * since its rank may yet send itself the message, or receive those others.
 */
final class Prospects {
  private final int rank;
  private final Peers peers;
  private final Mailbox mailbox;
  private final int envelopeLimit;
  private final long timeoutNanos;

  Prospects(int rank, Peers peers, Mailbox mailbox, Settings settings) {
    this.rank = rank;
    this.peers = peers;
    this.mailbox = mailbox;
    envelopeLimit = settings.get(Setting.CREDIT_ENVELOPES);
    timeoutNanos = settings.get(Setting.PEER_TIMEOUT).toNanos();
  }

  boolean isFull(Peer peer) {
    return peer.keptMessages >= envelopeLimit;
  }

  /** Takes time in proportion to the posted receives, so it is done about once a second. */
  void review() {
    if (mailbox.hasWildcardInquiries()) {
      Map<Context, Optional<Peer>> senders = new HashMap<>();
      mailbox.failInquiries(Communicator.ANY_SOURCE, inquiry -> judgeWildcard(inquiry, senders));
    }
    for (Peer peer : List.copyOf(peers.watched)) {
      if (isStuck(peer)) {
        mailbox.failInquiries(
            peer.rank, inquiry -> inquiry.isWaitedOn() ? deadlock(peer, inquiry) : null);
      }
    }
  }

  /**
   * The members are looked up only for an inquiry that has lasted, to spare a busy rank the pings.
   */
  private @Nullable Supplier<RuntimeException> judgeWildcard(
      Inquiry inquiry, Map<Context, Optional<Peer>> senders) {
    boolean lasted = inquiry.reviewed;
    inquiry.reviewed = true;
    if (!lasted || !inquiry.isWaitedOn() || inquiry.context.size() == 1) {
      return null;
    }
    Optional<Peer> best = senders.computeIfAbsent(inquiry.context, this::watchSenders);
    if (best.isPresent()) {
      return isStuck(best.get()) ? deadlock(best.get(), inquiry) : null;
    }
    if (!peers.get(rank).link.isDrained()) {
      return null;
    }
    return () ->
        new PeerFailedException(
            Communicator.ANY_SOURCE,
            "Rank "
                + rank
                + " waits for a message from any rank, but all others have closed or failed.");
  }

  /**
   * Has the other members pinged, and returns one that may still send: if possible, one with
   * credit.
   */
  private Optional<Peer> watchSenders(Context context) {
    List<Peer> alive =
        IntStream.range(0, context.size())
            .map(context::jobRank)
            .filter(member -> member != rank)
            .mapToObj(peers::get)
            .filter(peer -> peer.whyNoMoreMessages() == null)
            .toList();
    alive.forEach(peers::watch);
    return alive.stream().min(Comparator.comparing(this::isStuck));
  }

  private boolean isStuck(Peer peer) {
    return peer.fullNanos >= timeoutNanos && isFull(peer);
  }

  private Supplier<RuntimeException> deadlock(Peer peer, Inquiry inquiry) {
    return () ->
        new DrpmlException(
            "Rank %s holds %s unreceived messages from rank %s, which is the limit, and none matches %s. Receive some of them first, or raise credit.envelopes."
                .formatted(rank, envelopeLimit, peer.rank, inquiry));
  }
}
