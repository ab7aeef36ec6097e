package io.drpml.transport.gm;

import static io.drpml.transport.Transport.NEVER;

import com.google.common.primitives.Ints;
import io.drpml.transport.FrameSink;
import io.drpml.transport.Memory;
import io.drpml.transport.MonotonicClock;
import io.drpml.transport.socket.Prefix;
import io.drpml.transport.socket.Readiness;
import io.drpml.transport.socket.SocketTransport;
import io.drpml.transport.socket.Sockets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Unreliable datagrams through one UDP port. Frames for the same peer leave in one write. */
public final class GmTransport implements SocketTransport {
  private static final Logger LOG = LoggerFactory.getLogger(GmTransport.class);

  private static final int IPV4_UDP_HEADER_BYTES = 28;
  private static final int IPV6_UDP_HEADER_BYTES = 48;

  private final DatagramChannel channel;
  private final InetSocketAddress localAddress;
  private final Readiness readiness;
  private final SelectionKey key;
  private final Limits limits;
  private final int segmentBytes;
  private final Batch batch;
  private final Memory input = Memory.allocate(1 << 16);
  private List<InetSocketAddress> peers = List.of();
  private int batchPeer;
  private boolean offloading;

  /**
   * How a port is set up.
   *
   * @param segmentBytes the largest datagram, where the interface's MTU allows it
   * @param socketBufferBytes the kernel buffer to ask for in each direction
   * @param offload whether to use segmentation offload where the system has it
   */
  public record Options(int segmentBytes, int socketBufferBytes, boolean offload) {}

  public GmTransport(InetAddress address, Options options) throws IOException {
    boolean ipv4 = address instanceof Inet4Address;
    int mtu = NetworkInterface.getByInetAddress(address).getMTU();
    int fitsMtu = mtu - (ipv4 ? IPV4_UDP_HEADER_BYTES : IPV6_UDP_HEADER_BYTES);
    // Half a batch at most, so that a write always has room for two datagrams.
    segmentBytes = Batch.alignDown(Ints.min(options.segmentBytes(), fitsMtu, Batch.MAX_BYTES / 2));
    batch = new Batch(segmentBytes);

    channel =
        DatagramChannel.open(ipv4 ? StandardProtocolFamily.INET : StandardProtocolFamily.INET6);
    try {
      channel.setOption(StandardSocketOptions.SO_RCVBUF, options.socketBufferBytes());
      channel.setOption(StandardSocketOptions.SO_SNDBUF, options.socketBufferBytes());
      channel.bind(new InetSocketAddress(address, 0)).configureBlocking(false);
      localAddress = (InetSocketAddress) channel.getLocalAddress();
      // The kernel charges its own bookkeeping to the buffer, so not all of it holds frames.
      int usableBytes = channel.getOption(StandardSocketOptions.SO_RCVBUF) / 4 * 3;
      limits = new Limits(segmentBytes - Prefix.BYTES, usableBytes, false);
      readiness = new Readiness();
      key = readiness.register(channel, SelectionKey.OP_READ, null);
    } catch (IOException e) {
      Sockets.close(channel);
      throw e;
    }
    if (options.offload()) {
      offloading = Offload.segmentWrites(channel, segmentBytes);
      Offload.coalesceReads(channel);
    }
  }

  /** Whether a batch of datagrams leaves in one system call. */
  public boolean isOffloading() {
    return offloading;
  }

  @Override
  public InetSocketAddress localAddress() {
    return localAddress;
  }

  @Override
  public void setPeers(List<InetSocketAddress> addresses) {
    peers = List.copyOf(addresses);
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
  public void flush(long nowNanos) {
    if (batch.isEmpty()) {
      return;
    }
    while (!batch.isEmpty() && writeNext()) {}
    readiness.setInterest(
        key, SelectionKey.OP_READ | (batch.isEmpty() ? 0 : SelectionKey.OP_WRITE));
  }

  /** Returns false when the socket is full. */
  private boolean writeNext() {
    ByteBuffer datagrams = batch.unsent(!offloading);
    int bytes = datagrams.remaining();
    try {
      if (channel.send(datagrams, peers.get(batchPeer)) == 0) {
        return false;
      }
    } catch (IOException e) {
      if (offloading && resendsWithoutOffload()) {
        return true;
      }
      // No route, a firewall, a link that is down: all are loss.
      LOG.debug("A datagram for rank {} was not sent", batchPeer, e);
    }
    batch.onSent(bytes);
    return true;
  }

  /**
   * The kernel refuses offload on a path with a smaller MTU and on some devices. That was the cause
   * if a plain datagram goes through, and then offload stays off.
   */
  private boolean resendsWithoutOffload() {
    Offload.segmentWrites(channel, 0);
    try {
      batch.onSent(channel.send(batch.unsent(true), peers.get(batchPeer)));
      offloading = false;
    } catch (IOException e) {
      Offload.segmentWrites(channel, segmentBytes);
    }
    return !offloading;
  }

  @Override
  public int poll(long nowNanos, FrameSink sink) {
    ByteBuffer buffer = input.view(0, input.capacity());
    try {
      if (channel.receive(buffer) == null) {
        return 0;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Batch.split(MonotonicClock.nowNanos(), input, buffer.position(), sink);
    return 1;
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
    Sockets.close(readiness);
    Sockets.close(channel);
  }
}
