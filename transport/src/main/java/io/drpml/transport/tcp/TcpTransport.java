package io.drpml.transport.tcp;

import io.drpml.transport.BlockPool;
import io.drpml.transport.FrameSink;
import io.drpml.transport.MonotonicClock;
import io.drpml.transport.Priority;
import io.drpml.transport.socket.Prefix;
import io.drpml.transport.socket.Readiness;
import io.drpml.transport.socket.SocketTransport;
import io.drpml.transport.socket.Sockets;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Frames over one TCP connection for each pair, made on first use. A broken one is only loss. */
public final class TcpTransport implements SocketTransport {
  /** With its prefix, a frame fills half of a 256 KiB buffer. */
  private static final int MAX_FRAME_BYTES = (128 << 10) - Prefix.BYTES;

  /** The kernel's flow control holds senders back long before this. */
  private static final int RECEIVE_BUFFER_BYTES = 64 << 20;

  private static final Limits LIMITS = new Limits(MAX_FRAME_BYTES, RECEIVE_BUFFER_BYTES, true);

  /** How long a rank with a single connection reads it without looking for new ones. */
  private static final long SELECT_INTERVAL_NANOS = 100_000;

  private final BlockPool pool = new BlockPool();
  private final Readiness readiness = new Readiness();
  private final Connector connector;
  private final List<Connection> known = new ArrayList<>();
  private final List<Connection> unflushed = new ArrayList<>();
  private final List<SelectionKey> ready = new ArrayList<>();
  private final Consumer<SelectionKey> addReady = ready::add;
  private @Nullable Connection[] byPeer = new Connection[0];
  private long nextSelectNanos;
  private volatile boolean slept;

  public TcpTransport(InetAddress address, long job, int rank) throws IOException {
    try {
      connector = new Connector(job, rank, address, readiness, this::connection);
    } catch (IOException e) {
      Sockets.close(readiness);
      throw e;
    }
  }

  @Override
  public InetSocketAddress localAddress() {
    return connector.localAddress();
  }

  @Override
  public void setPeers(List<InetSocketAddress> addresses) {
    connector.setPeers(addresses);
    byPeer = new Connection[addresses.size()];
  }

  @Override
  public Limits limits() {
    return LIMITS;
  }

  @Override
  public boolean trySend(
      long nowNanos, int peer, Priority priority, ByteBuffer header, ByteBuffer payload) {
    Connection connection = connection(peer);
    if (!connection.isOpen()) {
      connector.dial(nowNanos, connection);
    }
    if (!connection.listedForFlush) {
      connection.listedForFlush = true;
      unflushed.add(connection);
    }
    return connection.trySend(header, payload);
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
    // Asking the selector first would put a second system call before every message.
    if (known.size() == 1 && nowNanos < nextSelectNanos && !slept && !connector.isBusy()) {
      return known.get(0).read(sink) ? 1 : 0;
    }
    slept = false;
    nextSelectNanos = nowNanos + SELECT_INTERVAL_NANOS;
    ready.clear();
    readiness.poll(addReady);
    int work = 0;
    for (int i = 0; i < ready.size(); i++) {
      work += serve(nowNanos, ready.get(i), sink) ? 1 : 0;
    }
    connector.expire(nowNanos);
    return work;
  }

  private boolean serve(long nowNanos, SelectionKey key, FrameSink sink) {
    if (!key.isValid()) {
      return false;
    }
    if (key.attachment() instanceof Connection connection) {
      return key.isReadable() && connection.read(sink);
    }
    connector.onReady(nowNanos, key);
    return true;
  }

  @Override
  public long nextDeadline() {
    return connector.nextDeadline();
  }

  @Override
  public void await(long timeoutNanos) {
    readiness.await(timeoutNanos);
    slept = true;
  }

  @Override
  public void wakeUp() {
    readiness.wakeUp();
  }

  @Override
  public void close() {
    Sockets.close(readiness);
    Sockets.close(connector);
    known.forEach(Connection::drop);
  }

  private Connection connection(int peer) {
    Connection connection = byPeer[peer];
    if (connection == null) {
      connection = new Connection(peer, readiness, pool, MAX_FRAME_BYTES);
      byPeer[peer] = connection;
      known.add(connection);
    }
    return connection;
  }
}
