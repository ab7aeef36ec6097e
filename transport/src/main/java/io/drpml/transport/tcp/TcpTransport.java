package io.drpml.transport.tcp;

import static java.util.Objects.requireNonNull;

import io.drpml.transport.BlockPool;
import io.drpml.transport.FrameSink;
import io.drpml.transport.MonotonicClock;
import io.drpml.transport.Priority;
import io.drpml.transport.Route;
import io.drpml.transport.socket.Board;
import io.drpml.transport.socket.Candidates;
import io.drpml.transport.socket.Prefix;
import io.drpml.transport.socket.Readiness;
import io.drpml.transport.socket.SocketTransport;
import io.drpml.transport.socket.Sockets;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Frames over one TCP connection for each pair, made on first use. A broken one is only loss. */
public final class TcpTransport implements SocketTransport {
  /** With its prefix, a frame fills half of a 256 KiB buffer. */
  static final int MAX_FRAME_BYTES = (128 << 10) - Prefix.BYTES;

  /** The kernel's flow control holds senders back long before this. */
  private static final int RECEIVE_BUFFER_BYTES = 64 << 20;

  private static final Limits LIMITS = new Limits(MAX_FRAME_BYTES, RECEIVE_BUFFER_BYTES, true);

  /** How long a rank with a single connection reads it without looking for new ones. */
  private static final long SELECT_INTERVAL_NANOS = 100_000;

  private final BlockPool pool = new BlockPool();
  private final Board board;
  private final Readiness readiness;
  private final Listener listener;
  private final List<Connection> known = new ArrayList<>();
  private final List<Connection> unflushed = new ArrayList<>();
  private final List<SelectionKey> ready = new ArrayList<>();
  private final Consumer<SelectionKey> addReady = ready::add;
  private IntFunction<List<InetSocketAddress>> addresses = peer -> List.of();
  private @Nullable Connector connector;
  private @Nullable Connection[] byPeer = new Connection[0];
  private long nextSelectNanos;
  private int sleepsSeen;

  /**
   * Listens on the lowest free port of the range, or any if that is 0 to 0. Its close closes the
   * readiness.
   */
  public TcpTransport(Board board, int firstPort, int lastPort, Readiness readiness)
      throws IOException {
    this.board = board;
    this.readiness = readiness;
    listener = new Listener(board.address(), firstPort, lastPort, readiness);
  }

  @Override
  public Board board() {
    return board;
  }

  @Override
  public InetSocketAddress localAddress() {
    return listener.address;
  }

  @Override
  public void introduce(Introduction introduction) {
    addresses = introduction.addresses();
    connector = new Connector(introduction, listener, readiness, this::connection);
    byPeer = new Connection[introduction.size()];
  }

  @Override
  public Limits limits() {
    return LIMITS;
  }

  @Override
  public Route route(int peer) {
    return connection(peer);
  }

  @Override
  public boolean trySend(
      long nowNanos, int peer, Priority priority, ByteBuffer header, ByteBuffer payload) {
    Connection connection = connection(peer);
    if (!connection.listedForFlush) {
      connection.listedForFlush = true;
      unflushed.add(connection);
    }
    return connection.trySend(nowNanos, header, payload);
  }

  @Override
  public long flush(long nowNanos) {
    if (unflushed.isEmpty()) {
      return nowNanos;
    }
    for (int i = unflushed.size() - 1; i >= 0; i--) {
      Connection connection = unflushed.get(i);
      if (!connection.flush()) {
        connection.listedForFlush = false;
        unflushed.remove(i);
      }
    }
    return MonotonicClock.nowNanos();
  }

  @Override
  public int poll(long nowNanos, FrameSink sink) {
    Connector connecting = requireNonNull(connector);
    // Asking the selector first would put a second system call before every message.
    if (known.size() == 1
        && nowNanos < nextSelectNanos
        && sleepsSeen == readiness.sleeps()
        && !connecting.isBusy()) {
      return known.get(0).read(nowNanos, sink) ? 1 : 0;
    }
    sleepsSeen = readiness.sleeps();
    nextSelectNanos = nowNanos + SELECT_INTERVAL_NANOS;
    ready.clear();
    readiness.poll(addReady);
    // Connections first: an answer on an old one makes its replacement needless.
    int work = 0;
    for (int i = 0; i < ready.size(); i++) {
      SelectionKey key = ready.get(i);
      if (key.attachment() instanceof Connection connection
          && byPeer[connection.peer] == connection) {
        work += key.isValid() && key.isReadable() && connection.read(nowNanos, sink) ? 1 : 0;
      }
    }
    for (int i = 0; i < ready.size(); i++) {
      work += connecting.onReady(nowNanos, ready.get(i), sink) ? 1 : 0;
    }
    connecting.expire(nowNanos, sink);
    return work;
  }

  @Override
  public long nextDeadline() {
    return requireNonNull(connector).nextDeadline();
  }

  @Override
  public void await(long timeoutNanos) {
    readiness.await(timeoutNanos);
  }

  @Override
  public void wakeUp() {
    readiness.wakeUp();
  }

  @Override
  public void close() {
    Sockets.close(readiness);
    Sockets.close(listener);
    if (connector != null) {
      connector.close();
    }
    known.forEach(Connection::close);
  }

  private Connection connection(int peer) {
    Connection connection = byPeer[peer];
    if (connection == null) {
      connection =
          new Connection(
              peer,
              new Candidates(addresses.apply(peer)),
              requireNonNull(connector),
              readiness,
              pool);
      byPeer[peer] = connection;
      known.add(connection);
    }
    return connection;
  }
}
