package io.drpml.transport.gm;

import io.drpml.transport.socket.Readiness;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A socket that batches are written to: with segmentation offload, or one datagram at a time. */
final class Outlet implements Drain {
  private static final Logger LOG = LoggerFactory.getLogger(Outlet.class);

  /** The IP header's "low delay", which Linux's default queue and many switches send first. */
  private static final int LOW_DELAY = 0x10;

  private final DatagramChannel channel;
  private final List<InetSocketAddress> peers;
  private final SelectionKey key;
  private final Readiness readiness;
  private final int segmentBytes;
  private boolean connected;
  private boolean offloading;

  /** Takes a bound channel, which the caller closes. */
  Outlet(
      DatagramChannel channel,
      List<InetSocketAddress> peers,
      GmOptions options,
      int segmentBytes,
      Readiness readiness)
      throws IOException {
    this.channel = channel;
    this.peers = peers;
    this.readiness = readiness;
    this.segmentBytes = segmentBytes;
    channel.setOption(StandardSocketOptions.SO_SNDBUF, options.socketBufferBytes());
    channel.setOption(StandardSocketOptions.SO_RCVBUF, 1).configureBlocking(false);
    key = readiness.register(channel, 0, null);
    offloading = options.offload() && Linux.segmentWrites(channel, segmentBytes);
  }

  Outlet connectedTo(int peer) throws IOException {
    channel.connect(peers.get(peer));
    connected = true;
    return this;
  }

  Outlet asExpress() throws IOException {
    channel.setOption(StandardSocketOptions.IP_TOS, LOW_DELAY);
    return this;
  }

  boolean isOffloading() {
    return offloading;
  }

  /** When the socket is full, room in it wakes a sleeper. */
  @Override
  public boolean write(Batch batch) {
    InetSocketAddress peer = peers.get(batch.peer);
    while (!batch.isEmpty()) {
      int bytes = writeNext(batch, peer);
      if (bytes == 0) {
        break;
      }
      batch.onSent(bytes);
    }
    readiness.setInterest(key, batch.isEmpty() ? 0 : SelectionKey.OP_WRITE);
    return batch.isEmpty();
  }

  /** Returns the bytes that are now sent or lost. */
  private int writeNext(Batch batch, InetSocketAddress peer) {
    try {
      return send(batch.unsent(!offloading), peer);
    } catch (IOException first) {
      // A write also reports what ICMP said of an earlier one, so only a second failure is its own.
      try {
        return send(batch.unsent(!offloading), peer);
      } catch (IOException second) {
        LOG.debug("A write to {} failed", peer, second);
        return offloading ? retryWithoutOffload(batch, peer) : batch.unsent(true).remaining();
      }
    }
  }

  /**
   * The kernel refuses offload on a path with a smaller MTU and on some devices. That was the cause
   * if a plain datagram goes through. Anything else, such as no route or a firewall, is loss.
   */
  private int retryWithoutOffload(Batch batch, InetSocketAddress peer) {
    Linux.segmentWrites(channel, 0);
    try {
      int bytes = send(batch.unsent(true), peer);
      offloading = false;
      return bytes;
    } catch (IOException e) {
      Linux.segmentWrites(channel, segmentBytes);
      return batch.unsent(false).remaining();
    }
  }

  private int send(ByteBuffer datagrams, InetSocketAddress peer) throws IOException {
    return connected ? channel.write(datagrams) : channel.send(datagrams, peer);
  }
}
