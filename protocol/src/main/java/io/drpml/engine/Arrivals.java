package io.drpml.engine;

import io.drpml.reliability.Link;
import io.drpml.transport.Block;
import io.drpml.transport.BlockPool;
import io.drpml.transport.Memory;
import io.drpml.transport.Recycler;
import io.drpml.wire.EnvelopeHeader;
import io.drpml.wire.MatchHeader;

/** Keeps messages that have no receive yet, and hands them over or turns them down. */
final class Arrivals {
  private static final Memory NO_DATA = Memory.allocate(1);

  private final Peers peers;
  private final BlockPool pool;
  private final Recycler<Arrival> spare = new Recycler<>(Arrival::new);

  Arrivals(Peers peers, BlockPool pool) {
    this.peers = peers;
    this.pool = pool;
  }

  Arrival keep(Peer from, EnvelopeHeader message) {
    Arrival arrival = spare.take();
    arrival.context = message.context();
    arrival.source = from.rank;
    arrival.tag = message.tag();
    arrival.handle = message.handle();
    arrival.bytes = message.messageBytes();
    arrival.eager = message instanceof MatchHeader;
    if (message instanceof MatchHeader match && arrival.bytes > 0) {
      Block copy = pool.take((int) arrival.bytes);
      match.memory().copyTo(match.dataOffset(), copy.memory(), copy.offset(), (int) arrival.bytes);
      arrival.data = copy;
    }
    from.keptMessages++;
    return arrival;
  }

  void handOver(Arrival arrival, ReceiveOperation receive) {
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
    forget(arrival);
  }

  /** The message will never be received. */
  void refuse(Arrival arrival) {
    peers
        .get(arrival.source)
        .incoming
        .refuse(arrival.handle, arrival.eager ? Link.eagerCost(arrival.bytes) : 0);
    forget(arrival);
  }

  private void forget(Arrival arrival) {
    peers.get(arrival.source).keptMessages--;
    if (arrival.data != null) {
      pool.release(arrival.data);
      arrival.data = null;
    }
    spare.give(arrival);
  }
}
