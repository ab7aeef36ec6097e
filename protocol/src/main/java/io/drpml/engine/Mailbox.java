package io.drpml.engine;

import static java.util.Objects.requireNonNull;

import io.drpml.Communicator;
import io.drpml.matching.PostedQueue;
import io.drpml.matching.UnexpectedQueue;
import io.drpml.transport.Block;
import io.drpml.transport.BlockPool;
import io.drpml.transport.Memory;
import io.drpml.transport.Recycler;
import io.drpml.wire.EnvelopeHeader;
import io.drpml.wire.MatchHeader;
import io.drpml.wire.RndvHeader;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Brings a rank's receives and its arriving messages together. */
final class Mailbox {
  private static final Memory NO_DATA = Memory.allocate(1);

  private final Peers peers;
  private final BlockPool pool;
  private final PostedQueue<ReceiveOperation> posted = new PostedQueue<>();
  private final UnexpectedQueue<Arrival> unexpected = new UnexpectedQueue<>();
  private final Recycler<Arrival> spareArrivals = new Recycler<>(Arrival::new);
  private int wildcardReceives;
  private boolean closed;

  Mailbox(Peers peers, BlockPool pool) {
    this.peers = peers;
    this.pool = pool;
  }

  boolean hasWildcardReceives() {
    return wildcardReceives > 0;
  }

  void post(ReceiveOperation receive, long context) {
    Arrival arrival = unexpected.take(context, receive.source, receive.tag);
    if (arrival != null) {
      accept(receive, arrival);
      return;
    }
    Supplier<RuntimeException> hopeless = peers.whyNoneCanCome(receive.source);
    if (hopeless != null) {
      receive.fail(hopeless);
      return;
    }
    receive.ticket = posted.post(context, receive.source, receive.tag, receive);
    countWaiting(receive, 1);
  }

  void withdraw(ReceiveOperation receive) {
    posted.withdraw(requireNonNull(receive.ticket));
    onUnposted(receive);
  }

  void onEager(Peer from, MatchHeader message) {
    ReceiveOperation receive = match(from, message);
    int bytes = (int) message.messageBytes();
    if (receive != null) {
      from.incoming.acceptEager(receive, message.handle(), message.memory(), message.dataOffset());
    } else if (closed) {
      from.incoming.refuse(message.handle(), bytes);
    } else {
      Block copy = bytes == 0 ? null : pool.take(bytes);
      if (copy != null) {
        message.memory().copyTo(message.dataOffset(), copy.memory(), copy.offset(), bytes);
      }
      keep(from, message, true, copy);
    }
  }

  void onRendezvous(Peer from, RndvHeader message) {
    ReceiveOperation receive = match(from, message);
    if (receive != null) {
      from.incoming.acceptRendezvous(receive, message.handle());
    } else if (closed) {
      from.incoming.refuse(message.handle(), 0);
    } else {
      keep(from, message, false, null);
    }
  }

  /** Fails the receives that wait for this source, which may be the wildcard. */
  void failReceivesFrom(int source, Supplier<RuntimeException> cause) {
    for (ReceiveOperation receive : posted.postedFor(candidate -> candidate == source)) {
      withdraw(receive);
      receive.fail(cause);
    }
  }

  /** Messages that have been delivered stay readable; envelopes whose data cannot come do not. */
  void dropEnvelopesFrom(int source) {
    unexpected
        .removeIf(arrival -> arrival.source == source && !arrival.eager)
        .forEach(this::recycle);
  }

  /** Cancels the unmatched receives, and from now on tells senders that wait for one. */
  void close() {
    closed = true;
    posted.postedFor(source -> true).forEach(ReceiveOperation::tryCancel);
    for (Arrival arrival : unexpected.removeIf(arrival -> true)) {
      peers.get(arrival.source).incoming.refuse(arrival.handle, arrival.eager ? arrival.bytes : 0);
      recycle(arrival);
    }
  }

  private @Nullable ReceiveOperation match(Peer from, EnvelopeHeader message) {
    ReceiveOperation receive = posted.take(message.context(), from.rank, message.tag());
    if (receive != null) {
      onUnposted(receive);
      receive.onMatched(from.rank, message.tag(), message.messageBytes());
    }
    return receive;
  }

  private void keep(Peer from, EnvelopeHeader message, boolean eager, @Nullable Block data) {
    Arrival arrival = spareArrivals.take();
    arrival.source = from.rank;
    arrival.tag = message.tag();
    arrival.handle = message.handle();
    arrival.bytes = message.messageBytes();
    arrival.eager = eager;
    arrival.data = data;
    unexpected.add(message.context(), from.rank, arrival.tag, arrival);
  }

  private void accept(ReceiveOperation receive, Arrival arrival) {
    Incoming incoming = peers.get(arrival.source).incoming;
    receive.onMatched(arrival.source, arrival.tag, arrival.bytes);
    Block data = arrival.data;
    if (!arrival.eager) {
      incoming.acceptRendezvous(receive, arrival.handle);
    } else if (data == null) {
      incoming.acceptEager(receive, arrival.handle, NO_DATA, 0);
    } else {
      incoming.acceptEager(receive, arrival.handle, data.memory(), data.offset());
    }
    recycle(arrival);
  }

  private void recycle(Arrival arrival) {
    if (arrival.data != null) {
      pool.release(arrival.data);
      arrival.data = null;
    }
    spareArrivals.give(arrival);
  }

  private void onUnposted(ReceiveOperation receive) {
    receive.ticket = null;
    countWaiting(receive, -1);
  }

  private void countWaiting(ReceiveOperation receive, int change) {
    if (receive.source == Communicator.ANY_SOURCE) {
      wildcardReceives += change;
    } else {
      Peer peer = peers.get(receive.source);
      peer.postedReceives += change;
      peers.watch(peer);
    }
  }
}
