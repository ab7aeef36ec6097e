package io.drpml.transport.gm;

import static io.drpml.transport.Transport.NEVER;

import com.google.common.primitives.Ints;
import io.drpml.transport.FrameSink;
import io.drpml.transport.MonotonicClock;
import io.drpml.transport.socket.Prefix;
import io.drpml.transport.socket.Readiness;
import io.drpml.transport.socket.SocketTransport;
import io.drpml.transport.socket.Sockets;
import java.io.Closeable;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Unreliable datagrams over UDP. Frames for the same peer leave in one write. */
public final class GmTransport implements SocketTransport {
  private static final Logger LOG = LoggerFactory.getLogger(GmTransport.class);

  private static final int IPV4_UDP_HEADER_BYTES = 28;
  private static final int IPV6_UDP_HEADER_BYTES = 48;

  /**
   * A connected socket saves a route lookup on every write, a tenth of a small message's time, but
   * takes a port of the host. So the first peers get one each, and the rest share a socket.
   */
  private static final int MAX_CONNECTED_OUTLETS = 32;

  private final InetAddress local;
  private final Options options;
  private final int segmentBytes;
  private final Batch batch;
  private final Limits limits;
  private final Readiness readiness;
  private final Intake intake;
  private final Outlet sharedOutlet;
  private final List<Closeable> sockets = new ArrayList<>();
  private List<InetSocketAddress> peers = List.of();
  private @Nullable Outlet[] outlets = new Outlet[0];
  private int connectedOutlets;
  private int batchPeer;

  /**
   * How a port is set up.
   *
   * @param segmentBytes the largest datagram, where the interface's MTU allows it
   * @param socketBufferBytes the kernel buffer to ask for in each direction
   * @param offload whether to use segmentation offload where the system has it
   */
  public record Options(int segmentBytes, int socketBufferBytes, boolean offload) {}

  public GmTransport(InetAddress local, Options options) throws IOException {
    this.local = local;
    this.options = options;
    int mtu = NetworkInterface.getByInetAddress(local).getMTU();
    int fitsMtu =
        mtu - (local instanceof Inet4Address ? IPV4_UDP_HEADER_BYTES : IPV6_UDP_HEADER_BYTES);
    // Half a batch at most, so that a write always has room for two datagrams.
    segmentBytes = Batch.alignDown(Ints.min(options.segmentBytes(), fitsMtu, Batch.MAX_BYTES / 2));
    batch = new Batch(segmentBytes);
    try {
      readiness = owned(new Readiness());
      intake = owned(new Intake(local, options, readiness));
      sharedOutlet = owned(new Outlet(local, null, options, segmentBytes, readiness));
    } catch (IOException e) {
      sockets.forEach(Sockets::close);
      throw e;
    }
    limits = new Limits(segmentBytes - Prefix.BYTES, intake.usableBytes(), false);
  }

  /** Whether a batch of datagrams for this peer leaves in one system call. */
  public boolean isOffloading(int peer) {
    return outlet(peer).isOffloading();
  }

  @Override
  public InetSocketAddress localAddress() {
    return intake.address();
  }

  @Override
  public void setPeers(List<InetSocketAddress> addresses) {
    peers = List.copyOf(addresses);
    outlets = new Outlet[peers.size()];
  }

  @Override
  public Limits limits() {
    return limits;
  }

  @Override
  public boolean trySend(long nowNanos, int peer, ByteBuffer header, ByteBuffer payload) {
    if (peer == batchPeer && batch.tryAdd(header, payload)) {
      return true;
    }
    flush(nowNanos);
    if (!batch.isEmpty()) {
      return false;
    }
    batchPeer = peer;
    return batch.tryAdd(header, payload);
  }

  @Override
  public long flush(long nowNanos) {
    if (batch.isEmpty()) {
      return nowNanos;
    }
    outlet(batchPeer).write(batch, peers.get(batchPeer));
    return MonotonicClock.nowNanos();
  }

  @Override
  public int poll(long nowNanos, FrameSink sink) {
    return intake.poll(sink) ? 1 : 0;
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
      return owned(new Outlet(local, peers.get(peer), options, segmentBytes, readiness));
    } catch (IOException e) {
      LOG.debug("Rank {} gets no socket of its own", peer, e);
      return sharedOutlet;
    }
  }

  private <T extends Closeable> T owned(T socket) {
    sockets.add(socket);
    return socket;
  }
}
