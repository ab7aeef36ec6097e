package io.drpml.transport.tcp;

import static io.drpml.transport.Transport.NEVER;

import io.drpml.transport.socket.Readiness;
import io.drpml.transport.socket.Sockets;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Dials and accepts, so that each pair of ranks ends up with one connection. When both dial at
 * once, the lower rank's dial wins; no frame is written before that is settled.
 */
final class Connector implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Connector.class);

  /** Covers two lost SYNs, which the kernel repeats after one second and after three. */
  private static final long HANDSHAKE_TIMEOUT_NANOS = 5_000_000_000L;

  private static final long REDIAL_NANOS = 10_000_000;
  private static final int BACKLOG = 1024;

  private final long job;
  private final int rank;
  private final Readiness readiness;
  private final IntFunction<Connection> connections;
  private final ServerSocketChannel listener;
  private final SelectionKey listening;
  private final InetSocketAddress localAddress;

  /** Oldest first, which is also by deadline. */
  private final ArrayDeque<Handshake> handshakes = new ArrayDeque<>();

  private List<InetSocketAddress> peers = List.of();
  private long listenAgainNanos = NEVER;
  private boolean warned;

  Connector(
      long job,
      int rank,
      InetAddress address,
      Readiness readiness,
      IntFunction<Connection> connections)
      throws IOException {
    this.job = job;
    this.rank = rank;
    this.readiness = readiness;
    this.connections = connections;
    listener = ServerSocketChannel.open(Sockets.familyOf(address));
    try {
      listener.bind(new InetSocketAddress(address, 0), BACKLOG).configureBlocking(false);
      localAddress = (InetSocketAddress) listener.getLocalAddress();
      listening = readiness.register(listener, SelectionKey.OP_ACCEPT, null);
    } catch (IOException e) {
      Sockets.close(listener);
      throw e;
    }
  }

  InetSocketAddress localAddress() {
    return localAddress;
  }

  void setPeers(List<InetSocketAddress> addresses) {
    peers = List.copyOf(addresses);
  }

  boolean isBusy() {
    return !handshakes.isEmpty();
  }

  long nextDeadline() {
    return Math.min(
        listenAgainNanos, handshakes.isEmpty() ? NEVER : handshakes.getFirst().deadlineNanos);
  }

  /** Starts a dial unless one is under way or failed a moment ago. */
  void dial(long nowNanos, Connection connection) {
    if (connection.dial != null || nowNanos < connection.nextDialNanos) {
      return;
    }
    connection.nextDialNanos = nowNanos + REDIAL_NANOS;
    InetSocketAddress address = peers.get(connection.peer);
    Hello hello = new Hello(job, rank, connection.peer, ++connection.attempt);
    try {
      Handshake dial =
          begin(nowNanos, SocketChannel.open(Sockets.familyOf(address.getAddress())), hello);
      connection.dial = dial;
      configure(dial);
      dial.channel.connect(address);
      sayHelloOnceConnected(dial, hello);
    } catch (IOException e) {
      if (connection.dial != null) {
        abandon(connection.dial, e.toString());
      } else {
        warnOnce(e);
      }
    }
  }

  /** Handles a ready key of the listener or of a handshake. */
  void onReady(long nowNanos, SelectionKey key) {
    if (!(key.attachment() instanceof Handshake handshake)) {
      acceptAll(nowNanos);
      return;
    }
    try {
      if (handshake.dialled != null && handshake.channel.isConnectionPending()) {
        sayHelloOnceConnected(handshake, handshake.dialled);
        return;
      }
      Optional<Hello> hello = handshake.hear();
      if (hello.isPresent()) {
        onHello(handshake, hello.get());
      }
    } catch (IOException e) {
      abandon(handshake, e.toString());
    }
  }

  void expire(long nowNanos) {
    if (listenAgainNanos <= nowNanos) {
      listenAgainNanos = NEVER;
      readiness.setInterest(listening, SelectionKey.OP_ACCEPT);
    }
    while (nextDeadline() <= nowNanos) {
      abandon(handshakes.getFirst(), "it timed out");
    }
  }

  @Override
  public void close() throws IOException {
    handshakes.forEach(handshake -> Sockets.close(handshake.channel));
    listener.close();
  }

  private void acceptAll(long nowNanos) {
    try {
      for (SocketChannel socket; (socket = listener.accept()) != null; ) {
        Handshake handshake = begin(nowNanos, socket, null);
        configure(handshake);
        readiness.register(socket, SelectionKey.OP_READ, handshake);
      }
    } catch (IOException e) {
      // The caller stays in the backlog, so the listener would be ready again at once.
      readiness.setInterest(listening, 0);
      listenAgainNanos = nowNanos + REDIAL_NANOS;
      warnOnce(e);
    }
  }

  /**
   * The peer will look silent, although the fault is here: most likely no file descriptor is left.
   */
  private void warnOnce(IOException cause) {
    if (!warned) {
      warned = true;
      LOG.warn("Rank {} cannot open a socket, and keeps trying: {}", rank, cause.getMessage());
    }
  }

  private Handshake begin(long nowNanos, SocketChannel socket, @Nullable Hello dialled) {
    Handshake handshake = new Handshake(socket, dialled, nowNanos + HANDSHAKE_TIMEOUT_NANOS);
    handshakes.addLast(handshake);
    return handshake;
  }

  private static void configure(Handshake handshake) throws IOException {
    handshake.channel.configureBlocking(false);
    handshake.channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
  }

  private void sayHelloOnceConnected(Handshake dial, Hello hello) throws IOException {
    boolean connected = dial.channel.finishConnect();
    if (connected) {
      dial.say(hello);
    }
    readiness.register(
        dial.channel, connected ? SelectionKey.OP_READ : SelectionKey.OP_CONNECT, dial);
  }

  private void onHello(Handshake handshake, Hello hello) throws IOException {
    boolean expected =
        handshake.dialled == null ? isFromPeer(hello) : hello.equals(handshake.dialled.reply());
    if (!expected) {
      throw new IOException("it is not from a peer in this job");
    }
    Connection connection = connections.apply(hello.source());
    if (handshake.dialled == null) {
      boolean ourDialWins = connection.dial != null && rank < hello.source();
      boolean straggler = connection.isOpen() && hello.attempt() <= connection.attempt;
      if (ourDialWins || straggler) {
        throw new IOException("the pair has another connection");
      }
      handshake.say(hello.reply());
      connection.attempt = Math.max(connection.attempt, hello.attempt());
      if (connection.dial != null) {
        Sockets.close(connection.dial.channel);
        handshakes.remove(connection.dial);
      }
    }
    connection.open(handshake.channel);
    connection.dial = null;
    handshakes.remove(handshake);
  }

  private boolean isFromPeer(Hello hello) {
    return hello.job() == job
        && hello.destination() == rank
        && hello.source() != rank
        && hello.source() >= 0
        && hello.source() < peers.size();
  }

  /** Waiting frames are kept: a refused dial is mostly followed by the peer's own. */
  private void abandon(Handshake handshake, String reason) {
    LOG.debug("Gave up the handshake on {}: {}", handshake.channel, reason);
    Sockets.close(handshake.channel);
    handshakes.remove(handshake);
    if (handshake.dialled != null) {
      connections.apply(handshake.dialled.destination()).dial = null;
    }
  }
}
