package io.drpml.transport.gm;

import static io.drpml.transport.Transport.NEVER;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import io.drpml.transport.FrameSink;
import io.drpml.transport.MonotonicClock;
import io.drpml.transport.Priority;
import io.drpml.transport.Route;
import io.drpml.transport.socket.Board;
import io.drpml.transport.socket.Prefix;
import io.drpml.transport.socket.Readiness;
import io.drpml.transport.socket.SocketTransport;
import io.drpml.transport.socket.Sockets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Unreliable datagrams through one GM port. Frames for the same peer leave in one write. */
public final class GmTransport implements SocketTransport {
  /** Room for the largest ACK, which is never cut up. */
  private static final int MIN_SEGMENT_BYTES = 1120;

  private final Board board;
  private final GmOptions options;
  private final int segmentBytes;
  private final Limits limits;
  private final Readiness readiness;
  private final DatagramChannel channel;
  private final Intake intake;
  private @Nullable Outlets outlets;
  private @Nullable Dispatcher dispatcher;

  private GmTransport(Ports.Opened port, GmOptions options, Readiness readiness)
      throws IOException {
    this.options = options;
    this.readiness = readiness;
    board = port.board();
    channel = port.channel();
    // Half a batch at most, so that a write always has room for two datagrams.
    segmentBytes =
        Batch.alignDown(
            Ints.min(options.segmentBytes(), board.datagramBytes(), Batch.MAX_BYTES / 2));
    if (segmentBytes < MIN_SEGMENT_BYTES) {
      throw new IOException(
          "the MTU of %s, %s, is too small for GM; use --transport tcp"
              .formatted(board.name(), board.mtu()));
    }
    intake = new Intake(channel, options, readiness);
    limits = new Limits(segmentBytes - Prefix.BYTES, intake.usableBytes(), false);
  }

  /**
   * Opens a port on each of the first boards that have one free. Closing one closes the readiness.
   */
  public static List<GmTransport> open(
      List<Board> boards, int most, GmOptions options, Readiness readiness) throws IOException {
    List<Ports.Opened> ports = Ports.open(boards, most, options);
    List<GmTransport> transports = new ArrayList<>();
    try {
      for (Ports.Opened port : ports) {
        transports.add(new GmTransport(port, options, readiness));
      }
    } catch (IOException e) {
      ports.forEach(port -> Sockets.close(port.channel()));
      throw e;
    }
    return transports;
  }

  /** Whether a batch of datagrams for this peer leaves in one system call. */
  boolean isOffloading(int peer) {
    return requireNonNull(outlets).to(peer).outlet.isOffloading();
  }

  @Override
  public Board board() {
    return board;
  }

  @Override
  public InetSocketAddress localAddress() {
    return intake.address();
  }

  @Override
  public void introduce(Introduction introduction) {
    try {
      Outlets opened = new Outlets(board, options, segmentBytes, readiness, introduction);
      outlets = opened;
      dispatcher =
          new Dispatcher(
              segmentBytes, options.sendTokens(), peer -> opened.to(peer).outlet, opened.express);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Limits limits() {
    return limits;
  }

  @Override
  public Route route(int peer) {
    return requireNonNull(outlets).to(peer);
  }

  @Override
  public boolean trySend(
      long nowNanos, int peer, Priority priority, ByteBuffer header, ByteBuffer payload) {
    return requireNonNull(dispatcher).trySend(peer, priority, header, payload);
  }

  @Override
  public long flush(long nowNanos) {
    if (dispatcher == null || dispatcher.isIdle()) {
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
    Sockets.close(readiness);
    Sockets.close(channel);
    if (outlets != null) {
      outlets.close();
    }
  }
}
