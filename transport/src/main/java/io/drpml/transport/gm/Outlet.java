package io.drpml.transport.gm;

import io.drpml.transport.socket.Readiness;
import io.drpml.transport.socket.Sockets;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A socket that batches are written to: with segmentation offload, or one datagram at a time. */
final class Outlet implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Outlet.class);

  private final DatagramChannel channel;
  private final SelectionKey key;
  private final Readiness readiness;
  private final int segmentBytes;
  private final boolean connected;
  private boolean offloading;

  /** With a null peer, the outlet can write to any. */
  Outlet(
      InetAddress local,
      @Nullable InetSocketAddress peer,
      GmTransport.Options options,
      int segmentBytes,
      Readiness readiness)
      throws IOException {
    this.readiness = readiness;
    this.segmentBytes = segmentBytes;
    connected = peer != null;
    channel = DatagramChannel.open(Sockets.familyOf(local));
    try {
      channel.setOption(StandardSocketOptions.SO_SNDBUF, options.socketBufferBytes());
      channel.setOption(StandardSocketOptions.SO_RCVBUF, 1);
      channel.bind(new InetSocketAddress(local, 0)).configureBlocking(false);
      if (peer != null) {
        channel.connect(peer);
      }
      key = readiness.register(channel, 0, null);
    } catch (IOException e) {
      Sockets.close(channel);
      throw e;
    }
    offloading = options.offload() && Linux.segmentWrites(channel, segmentBytes);
  }

  boolean isOffloading() {
    return offloading;
  }

  /** Writes until the batch is empty or the socket full; a sleeper is then woken by room. */
  void write(Batch batch, InetSocketAddress peer) {
    while (!batch.isEmpty()) {
      int bytes = writeNext(batch, peer);
      if (bytes == 0) {
        break;
      }
      batch.onSent(bytes);
    }
    readiness.setInterest(key, batch.isEmpty() ? 0 : SelectionKey.OP_WRITE);
  }

  @Override
  public void close() throws IOException {
    channel.close();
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
