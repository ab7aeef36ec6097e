package io.drpml.transport.gm;

import io.drpml.transport.Route;
import io.drpml.transport.socket.Board;
import io.drpml.transport.socket.Candidates;
import io.drpml.transport.socket.Readiness;
import io.drpml.transport.socket.SocketTransport.Introduction;
import io.drpml.transport.socket.Sockets;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.DatagramChannel;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A port's sockets for sending. One that is connected to a peer saves a route lookup on every
 * write, a tenth of a small message's time, and hears when the peer's host refuses a datagram. But
 * it takes a port of the host, so only some peers have one: the first, and those that have fallen
 * silent.
 */
final class Outlets implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Outlets.class);
  private static final int MAX_CONNECTED = 32;

  final Outlet express;

  private final Board board;
  private final GmOptions options;
  private final int segmentBytes;
  private final Readiness readiness;
  private final IntFunction<List<InetSocketAddress>> addresses;
  private final Outlet shared;
  private final ArrayDeque<Destination> connected = new ArrayDeque<>();
  private final @Nullable Destination[] byPeer;

  /** The way to one peer. */
  final class Destination implements Route {
    final Candidates candidates;
    Outlet outlet = shared;

    private Destination(int peer) {
      candidates = new Candidates(addresses.apply(peer));
      if (connected.size() < MAX_CONNECTED) {
        connect();
      }
    }

    @Override
    public boolean isRefused() {
      return candidates.isRefused();
    }

    @Override
    public boolean isGuess() {
      return candidates.isGuess();
    }

    @Override
    public void onAnswered() {
      candidates.onProven(candidates.current());
    }

    @Override
    public void renew(long nowNanos) {
      if (candidates.isGuess()) {
        candidates.moveOnIfGuess();
        disconnect();
      }
      if (outlet == shared) {
        connect();
      }
      outlet.tryOffloadAgain();
    }

    @Override
    public String addresses() {
      return candidates.toString();
    }

    private void connect() {
      if (candidates.isEmpty()) {
        return;
      }
      if (connected.size() == MAX_CONNECTED) {
        connected.getFirst().disconnect();
      }
      try {
        outlet = open(candidates.current());
        connected.addLast(this);
      } catch (IOException e) {
        LOG.debug("{} gets no socket of its own", candidates, e);
      }
    }

    private void disconnect() {
      if (connected.remove(this)) {
        outlet.close();
        // A socket that a selector knows keeps its descriptor until the next selection.
        readiness.poll(key -> {});
        outlet = shared;
      }
    }
  }

  Outlets(Board board, GmOptions options, int segmentBytes, Readiness readiness, Introduction job)
      throws IOException {
    this.board = board;
    this.options = options;
    this.segmentBytes = segmentBytes;
    this.readiness = readiness;
    addresses = job.addresses();
    byPeer = new Destination[job.size()];
    shared = open(null);
    express = open(null).asExpress();
  }

  Destination to(int peer) {
    Destination destination = byPeer[peer];
    if (destination == null) {
      destination = new Destination(peer);
      byPeer[peer] = destination;
    }
    return destination;
  }

  @Override
  public void close() {
    connected.forEach(destination -> destination.outlet.close());
    shared.close();
    express.close();
  }

  private Outlet open(@Nullable InetSocketAddress remote) throws IOException {
    DatagramChannel channel = DatagramChannel.open(Sockets.familyOf(board.address()));
    try {
      channel.bind(new InetSocketAddress(board.address(), 0));
      if (remote != null) {
        channel.connect(remote);
      }
      return new Outlet(channel, peer -> to(peer).candidates, options, segmentBytes, readiness);
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }
}
