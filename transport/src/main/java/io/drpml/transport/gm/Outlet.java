package io.drpml.transport.gm;

import io.drpml.transport.socket.Candidates;
import io.drpml.transport.socket.Linux;
import io.drpml.transport.socket.Readiness;
import io.drpml.transport.socket.Sockets;
import java.io.IOException;
import java.net.PortUnreachableException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.util.function.IntFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A socket that batches are written to: with segmentation offload, or one datagram at a time. */
final class Outlet implements Drain {
  private static final Logger LOG = LoggerFactory.getLogger(Outlet.class);

  /** The IP header's "low delay", which Linux's default queue and many switches send first. */
  private static final int LOW_DELAY = 0x10;

  private final DatagramChannel channel;
  private final IntFunction<Candidates> peers;
  private final SelectionKey key;
  private final Readiness readiness;
  private final int segmentBytes;
  private final boolean connected;
  private final boolean mayOffload;
  private boolean offloading;

  /** Takes a bound channel. */
  Outlet(
      DatagramChannel channel,
      IntFunction<Candidates> peers,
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
    connected = channel.isConnected();
    mayOffload = options.offload();
    tryOffloadAgain();
  }

  Outlet asExpress() throws IOException {
    channel.setOption(StandardSocketOptions.IP_TOS, LOW_DELAY);
    return this;
  }

  boolean isOffloading() {
    return offloading;
  }

  /** A link that came back between two writes looks like one that refuses offload. */
  void tryOffloadAgain() {
    offloading = offloading || (mayOffload && Linux.segmentWrites(channel, segmentBytes));
  }

  /** When the socket is full, room in it wakes a sleeper. A closed one loses the batch. */
  @Override
  public boolean write(Batch batch) {
    if (!channel.isOpen()) {
      batch.onSent(batch.unsent(false).remaining());
      return true;
    }
    while (!batch.isEmpty()) {
      int bytes = writeNext(batch);
      if (bytes == 0) {
        break;
      }
      batch.onSent(bytes);
    }
    readiness.setInterest(key, batch.isEmpty() ? 0 : SelectionKey.OP_WRITE);
    return batch.isEmpty();
  }

  void close() {
    Sockets.close(channel);
  }

  /** Returns the bytes that are now sent or lost. */
  private int writeNext(Batch batch) {
    try {
      return send(batch, !offloading);
    } catch (IOException first) {
      // A write also reports what ICMP said of an earlier one, so only a second failure is its own.
      if (first instanceof PortUnreachableException) {
        Candidates peer = peers.apply(batch.peer);
        peer.setRefused(peer.current(), true);
      }
      try {
        return send(batch, !offloading);
      } catch (IOException second) {
        LOG.debug("A write to rank {} failed", batch.peer, second);
        return offloading ? retryWithoutOffload(batch) : batch.unsent(true).remaining();
      }
    }
  }

  /**
   * The kernel refuses offload on a path with a smaller MTU and on some devices. That was the cause
   * if a plain datagram goes through. Anything else, such as no route or a firewall, is loss.
   */
  private int retryWithoutOffload(Batch batch) {
    Linux.segmentWrites(channel, 0);
    try {
      int bytes = send(batch, true);
      offloading = false;
      return bytes;
    } catch (IOException e) {
      Linux.segmentWrites(channel, segmentBytes);
      return batch.unsent(false).remaining();
    }
  }

  private int send(Batch batch, boolean singly) throws IOException {
    ByteBuffer datagrams = batch.unsent(singly);
    if (connected) {
      return channel.write(datagrams);
    }
    Candidates peer = peers.apply(batch.peer);
    return peer.isEmpty() ? datagrams.remaining() : channel.send(datagrams, peer.current());
  }
}
