package io.drpml.transport.tcp;

import static java.util.Objects.requireNonNull;

import io.drpml.transport.BlockPool;
import io.drpml.transport.FrameSink;
import io.drpml.transport.socket.Prefix;
import io.drpml.transport.socket.Readiness;
import io.drpml.transport.socket.Sockets;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The byte streams to and from one peer. It outlives the sockets that carry them. */
final class Connection {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

  final int peer;
  private final Readiness readiness;
  private final FrameInput input;
  private final FrameOutput output;
  private @Nullable SelectionKey key;
  private @Nullable SocketChannel channel;

  /** Our own dial, while it is under way. */
  @Nullable Handshake dial;

  long nextDialNanos;

  /** The highest {@link Hello#attempt} that either end has used. */
  long attempt;

  /** Whether the transport's list of connections to flush holds this one. */
  boolean listedForFlush;

  Connection(int peer, Readiness readiness, BlockPool pool, int maxFrameBytes) {
    this.peer = peer;
    this.readiness = readiness;
    input = new FrameInput(pool, maxFrameBytes);
    output = new FrameOutput(pool, 2 * (Prefix.BYTES + maxFrameBytes));
  }

  boolean isOpen() {
    return channel != null;
  }

  /** Frames that waited for the handshake go out on this socket, whichever end dialled it. */
  void open(SocketChannel socket) throws IOException {
    if (isOpen()) {
      drop();
    }
    key = readiness.register(socket, SelectionKey.OP_READ, this);
    channel = socket;
    input.clear();
  }

  boolean trySend(ByteBuffer header, ByteBuffer payload) {
    try {
      return output.tryAdd(channel, header, payload);
    } catch (IOException e) {
      onBroken(e);
      return true;
    }
  }

  /** Returns whether bytes still wait. */
  boolean flush() {
    if (channel != null) {
      try {
        output.writeTo(channel);
        int interest = SelectionKey.OP_READ | (output.isEmpty() ? 0 : SelectionKey.OP_WRITE);
        readiness.setInterest(requireNonNull(key), interest);
      } catch (IOException e) {
        onBroken(e);
      }
    }
    return !output.isEmpty();
  }

  /** Returns whether anything came. */
  boolean read(FrameSink sink) {
    try {
      return channel != null && input.readFrom(channel, sink) > 0;
    } catch (IOException e) {
      onBroken(e);
      input.clear();
      return false;
    }
  }

  /** Closes the socket and loses what waited for it. The input stays: a sink may be reading it. */
  void drop() {
    if (channel != null) {
      Sockets.close(channel);
      channel = null;
    }
    output.clear();
  }

  private void onBroken(IOException cause) {
    LOG.debug("The connection to rank {} broke", peer, cause);
    drop();
  }
}
