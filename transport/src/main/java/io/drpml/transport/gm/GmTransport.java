package io.drpml.transport.gm;

import static io.drpml.transport.Transport.NEVER;

import com.google.common.primitives.Ints;
import io.drpml.transport.FrameSink;
import io.drpml.transport.MonotonicClock;
import io.drpml.transport.Priority;
import io.drpml.transport.socket.Prefix;
import io.drpml.transport.socket.Readiness;
import io.drpml.transport.socket.SocketTransport;
import io.drpml.transport.socket.Sockets;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Unreliable datagrams through one GM port. Frames for the same peer leave in one write. */
public final class GmTransport implements SocketTransport {
  private static final Logger LOG = LoggerFactory.getLogger(GmTransport.class);

  /**
   * A connected socket saves a route lookup on every write, a tenth of a small message's time, but
   * takes a port of the host. So the first peers get one each, and the rest share a socket.
   */
  private static final int MAX_CONNECTED_OUTLETS = 32;

  /** What IPv4 promises that any path can carry. */
  private static final int MIN_SEGMENT_BYTES = 512;

  private final Board board;
  private final GmOptions options;
  private final int segmentBytes;
  private final Limits limits;
  private final Readiness readiness;
  private final Intake intake;
  private final Outlet sharedOutlet;
  private final Dispatcher dispatcher;
  private final List<Closeable> sockets = new ArrayList<>();
  private final List<InetSocketAddress> peers = new ArrayList<>();
  private @Nullable Outlet[] outlets = new Outlet[0];
  private int connectedOutlets;

  /** Opens a port on the first of the boards that has one free. */
  public GmTransport(List<Board> boards, GmOptions options) throws IOException {
    this.options = options;
    Ports.Opened port = Ports.open(boards, options);
    sockets.add(port.channel());
    board = port.board();
    // Half a batch at most, so that a write always has room for two datagrams.
    segmentBytes =
        Batch.alignDown(
            Ints.min(options.segmentBytes(), board.datagramBytes(), Batch.MAX_BYTES / 2));
    try {
      if (segmentBytes < MIN_SEGMENT_BYTES) {
        throw new IOException(
            "the MTU of "
                + board.name()
                + ", "
                + board.mtu()
                + ", is too small for GM; use --transport tcp");
      }
      readiness = new Readiness();
      sockets.add(0, readiness);
      intake = new Intake(port.channel(), options, readiness);
      sharedOutlet = newOutlet();
      dispatcher =
          new Dispatcher(segmentBytes, options.sendTokens(), this::outlet, newOutlet().asExpress());
    } catch (IOException e) {
      sockets.forEach(Sockets::close);
      throw e;
    }
    limits = new Limits(segmentBytes - Prefix.BYTES, intake.usableBytes(), false);
  }

  /** Whether a batch of datagrams for this peer leaves in one system call. */
  boolean isOffloading(int peer) {
    return outlet(peer).isOffloading();
  }

  @Override
  public InetSocketAddress localAddress() {
    return intake.address();
  }

  @Override
  public void setPeers(List<InetSocketAddress> addresses) {
    peers.addAll(addresses);
    outlets = new Outlet[peers.size()];
  }

  @Override
  public Limits limits() {
    return limits;
  }

  @Override
  public boolean trySend(
      long nowNanos, int peer, Priority priority, ByteBuffer header, ByteBuffer payload) {
    return dispatcher.trySend(peer, priority, header, payload);
  }

  @Override
  public long flush(long nowNanos) {
    if (dispatcher.isIdle()) {
      return nowNanos;
    }
    dispatcher.flush();
    return MonotonicClock.nowNanos();
  }

  @Override
  public int poll(long nowNanos, FrameSink sink) {
    return intake.poll(sink);
  }

  @Override
  public long nextDeadline() {
    return NEVER;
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
    sockets.forEach(Sockets::close);
  }

  private Outlet outlet(int peer) {
    Outlet outlet = outlets[peer];
    if (outlet == null) {
      outlet = connectedOutlets++ < MAX_CONNECTED_OUTLETS ? connect(peer) : sharedOutlet;
      outlets[peer] = outlet;
    }
    return outlet;
  }

  private Outlet connect(int peer) {
    try {
      return newOutlet().connectedTo(peer);
    } catch (IOException e) {
      LOG.debug("Rank {} gets no socket of its own", peer, e);
      return sharedOutlet;
    }
  }

  private Outlet newOutlet() throws IOException {
    DatagramChannel channel = DatagramChannel.open(Sockets.familyOf(board.address()));
    sockets.add(channel);
    channel.bind(new InetSocketAddress(board.address(), 0));
    return new Outlet(channel, peers, options, segmentBytes, readiness);
  }
}
