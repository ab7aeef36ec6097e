package io.drpml.engine;

import static java.util.Objects.requireNonNull;

import io.drpml.Communicator;
import io.drpml.DrpmlException;
import io.drpml.matching.PostedQueue;
import io.drpml.matching.UnexpectedQueue;
import io.drpml.transport.BlockPool;
import io.drpml.wire.EnvelopeHeader;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Brings a rank's receives and probes together with its arriving messages. */
final class Mailbox {
  /** A message for a context freed longer ago than this many is kept like any unexpected one. */
  private static final int FREED_CONTEXTS_REMEMBERED = 1 << 16;

  private final Peers peers;
  private final Arrivals arrivals;
  private final PostedQueue<Inquiry> claiming = new PostedQueue<>();
  private final PostedQueue<Inquiry> looking = new PostedQueue<>();
  private final UnexpectedQueue<Arrival> unexpected = new UnexpectedQueue<>();
  private final Map<Inquiry, Arrival> claimed = new LinkedHashMap<>();
  private final Set<Long> freedContexts = new LinkedHashSet<>();
  private final int maxPosted;
  private int postedInquiries;
  private int wildcardInquiries;
  private boolean closed;

  Mailbox(Peers peers, BlockPool pool, int maxPosted) {
    this.maxPosted = maxPosted;
    this.peers = peers;
    arrivals = new Arrivals(peers, pool);
  }

  boolean hasWildcardInquiries() {
    return wildcardInquiries > 0;
  }

  void post(Inquiry inquiry) {
    long context = inquiry.context.id;
    Arrival arrival =
        inquiry.claimsMessage()
            ? unexpected.take(context, inquiry.source, inquiry.tag)
            : unexpected.peek(context, inquiry.source, inquiry.tag);
    if (arrival != null) {
      answer(inquiry, arrival);
      return;
    }
    Supplier<RuntimeException> hopeless =
        inquiry.source == Communicator.ANY_SOURCE
            ? null
            : peers.get(inquiry.source).whyNoMoreMessages();
    if (hopeless != null) {
      inquiry.fail(hopeless);
      return;
    }
    if (postedInquiries >= maxPosted) {
      throw new DrpmlException(
          maxPosted
              + " receives already wait for a message, which is the limit. Wait for some of them first, or raise max_pending.");
    }
    inquiry.ticket = queueOf(inquiry).post(context, inquiry.source, inquiry.tag, inquiry);
    countWaiting(inquiry, 1);
  }

  void withdraw(Inquiry inquiry) {
    queueOf(inquiry).withdraw(requireNonNull(inquiry.ticket));
    onUnposted(inquiry);
  }

  void receiveClaimed(ProbeOperation probe, ReceiveOperation receive) {
    Arrival arrival = claimed.remove(probe);
    if (arrival == null) {
      throw new IllegalStateException("The message has been received already.");
    }
    arrivals.handOver(arrival, receive);
  }

  void onMessage(Peer from, EnvelopeHeader message) {
    Inquiry inquiry = take(claiming, from, message);
    if (inquiry instanceof ReceiveOperation receive) {
      receive.onMatched(from.rank, message.tag(), message.messageBytes());
      from.incoming.accept(receive, message);
      return;
    }
    Arrival arrival = arrivals.keep(from, message);
    if (inquiry != null) {
      answer(inquiry, arrival);
      return;
    }
    for (Inquiry probe; (probe = take(looking, from, message)) != null; ) {
      answer(probe, arrival);
    }
    if (closed || (!freedContexts.isEmpty() && freedContexts.contains(arrival.context))) {
      arrivals.refuse(arrival);
    } else {
      unexpected.add(arrival.context, arrival.source, arrival.tag, arrival);
    }
  }

  /** Fails each inquiry for this source, which may be the wildcard, that is given a cause. */
  void failInquiries(int source, Function<Inquiry, @Nullable Supplier<RuntimeException>> causes) {
    for (Inquiry inquiry : posted(candidate -> candidate == source)) {
      Supplier<RuntimeException> cause = causes.apply(inquiry);
      if (cause != null) {
        withdraw(inquiry);
        inquiry.fail(cause);
      }
    }
  }

  /** Messages that have been delivered stay readable; envelopes whose data cannot come do not. */
  void dropEnvelopesFrom(int source) {
    unexpected
        .removeIf(arrival -> arrival.source == source && !arrival.eager)
        .forEach(arrivals::refuse);
  }

  void free(Context context) {
    if (freedContexts.size() == FREED_CONTEXTS_REMEMBERED) {
      freedContexts.remove(freedContexts.iterator().next());
    }
    freedContexts.add(context.id);
    for (Arrival arrival;
        (arrival = unexpected.take(context.id, Communicator.ANY_SOURCE, Communicator.ANY_TAG))
            != null; ) {
      arrivals.refuse(arrival);
    }
  }

  /** Cancels what is unmatched, and from now on tells senders that wait for a match. */
  void close() {
    closed = true;
    posted(source -> true).forEach(Inquiry::tryCancel);
    unexpected.removeIf(arrival -> true).forEach(arrivals::refuse);
    claimed.values().forEach(arrivals::refuse);
    claimed.clear();
  }

  private void answer(Inquiry inquiry, Arrival arrival) {
    if (inquiry instanceof ReceiveOperation receive) {
      arrivals.handOver(arrival, receive);
      return;
    }
    if (inquiry.claimsMessage()) {
      claimed.put(inquiry, arrival);
    }
    inquiry.onMatched(arrival.source, arrival.tag, arrival.bytes);
    inquiry.complete();
  }

  private @Nullable Inquiry take(PostedQueue<Inquiry> queue, Peer from, EnvelopeHeader message) {
    Inquiry inquiry = queue.take(message.context(), from.rank, message.tag());
    if (inquiry != null) {
      onUnposted(inquiry);
    }
    return inquiry;
  }

  List<Inquiry> posted(IntPredicate source) {
    return Stream.concat(claiming.postedFor(source).stream(), looking.postedFor(source).stream())
        .toList();
  }

  private PostedQueue<Inquiry> queueOf(Inquiry inquiry) {
    return inquiry.claimsMessage() ? claiming : looking;
  }

  private void onUnposted(Inquiry inquiry) {
    inquiry.ticket = null;
    countWaiting(inquiry, -1);
  }

  private void countWaiting(Inquiry inquiry, int change) {
    postedInquiries += change;
    if (inquiry.source == Communicator.ANY_SOURCE) {
      wildcardInquiries += change;
    } else {
      Peer peer = peers.get(inquiry.source);
      peer.postedReceives += change;
      peers.watch(peer);
    }
  }
}
