package io.drpml.transport.tcp;

import static java.util.Objects.requireNonNull;

import io.drpml.transport.BlockPool;
import io.drpml.transport.FrameSink;
import io.drpml.transport.Route;
import io.drpml.transport.socket.Candidates;
import io.drpml.transport.socket.Prefix;
import io.drpml.transport.socket.Readiness;
import io.drpml.transport.socket.Sockets;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.GatheringByteChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The byte streams to and from one peer. It outlives the sockets that carry them. */
final class Connection implements Route {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

  /** A socket that has brought bytes this lately works, however slowly. */
  private static final long ALIVE_NANOS = 75_000_000;

  final int peer;
  final Candidates candidates;

  /** Our own dials that are under way, two at most. */
  final List<Handshake> dials = new ArrayList<>(0);

  /** Zero before the first dial. */
  long nextDialNanos;

  /** The highest {@link Hello#attempt} that either end has used. */
  long attempt;

  /** Whether the transport's list of connections to flush holds this one. */
  boolean listedForFlush;

  /** Whether new dials ask for small segments. */
  boolean narrow;

  private final Connector connector;
  private final Readiness readiness;
  private final FrameInput input;
  private final FrameOutput output;
  private @Nullable SelectionKey key;
  private @Nullable SocketChannel channel;
  private @Nullable GatheringByteChannel writer;
  private long lastReadNanos;

  Connection(
      int peer, Candidates candidates, Connector connector, Readiness readiness, BlockPool pool) {
    this.peer = peer;
    this.candidates = candidates;
    this.connector = connector;
    this.readiness = readiness;
    input = new FrameInput(pool, TcpTransport.MAX_FRAME_BYTES);
    output = new FrameOutput(pool, 2 * (Prefix.BYTES + TcpTransport.MAX_FRAME_BYTES));
  }

  boolean isOpen() {
    return channel != null;
  }

  /** On a slow link a frame can take longer than the peer's patience, and must be let finish. */
  boolean isBringingFrame(long nowNanos) {
    return input.holdsPart() && isAlive(nowNanos);
  }

  /**
   * Frames that waited for the handshake go out on this socket, whichever end dialled it. Returns
   * whether there was one before.
   */
  boolean open(SocketChannel socket, GatheringByteChannel socketWriter) throws IOException {
    boolean again = key != null;
    if (isOpen()) {
      drop();
    }
    key = readiness.register(socket, SelectionKey.OP_READ, this);
    channel = socket;
    writer = socketWriter;
    input.clear();
    return again;
  }

  boolean trySend(long nowNanos, ByteBuffer header, ByteBuffer payload) {
    if (channel == null) {
      connector.dial(nowNanos, this);
    }
    try {
      return output.tryAdd(writer, header, payload);
    } catch (IOException e) {
      onBroken(e);
      return true;
    }
  }

  /** Returns whether bytes still wait. */
  boolean flush() {
    if (writer != null) {
      try {
        output.writeTo(writer);
        int interest = SelectionKey.OP_READ | (output.isEmpty() ? 0 : SelectionKey.OP_WRITE);
        readiness.setInterest(requireNonNull(key), interest);
      } catch (IOException e) {
        onBroken(e);
      }
    }
    return !output.isEmpty();
  }

  /** Returns whether anything came. */
  boolean read(long nowNanos, FrameSink sink) {
    try {
      if (channel != null && input.readFrom(channel, sink) > 0) {
        lastReadNanos = nowNanos;
        return true;
      }
    } catch (IOException e) {
      onBroken(e);
      input.clear();
    }
    return false;
  }

  /** Closes the socket and loses what waited for it. The input stays: a sink may be reading it. */
  void drop() {
    if (channel != null) {
      Sockets.abort(channel);
    }
    close();
  }

  /** Lets the kernel deliver what it has taken. */
  void close() {
    if (channel != null) {
      Sockets.close(channel);
    }
    channel = null;
    writer = null;
    output.clear();
  }

  @Override
  public boolean isRefused() {
    return !isOpen() && candidates.isRefused();
  }

  @Override
  public void onAnswered() {
    if (!dials.isEmpty() && isOpen()) {
      connector.withdrawDials(this);
    }
  }

  @Override
  public void renew(long nowNanos) {
    if (!isAlive(nowNanos)) {
      connector.dialAgain(nowNanos, this);
    }
  }

  @Override
  public void setNarrow(boolean isNarrow) {
    narrow = isNarrow;
  }

  @Override
  public String addresses() {
    return candidates + (isOpen() ? "" : " (not connected)");
  }

  private boolean isAlive(long nowNanos) {
    return isOpen() && nowNanos - lastReadNanos < ALIVE_NANOS;
  }

  private void onBroken(IOException cause) {
    LOG.debug("The connection to rank {} broke", peer, cause);
    drop();
  }
}
