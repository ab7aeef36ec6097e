package io.drpml.transport.gm;

import io.drpml.transport.FrameSink;
import io.drpml.transport.Memory;
import io.drpml.transport.MonotonicClock;
import io.drpml.transport.socket.Linux;
import io.drpml.transport.socket.Readiness;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import org.jspecify.annotations.Nullable;

/**
 * The socket that a rank's address names, and that all its datagrams arrive at.
 *
 * <p>The JDK's read is the quickest for one datagram. But it takes a system call for each, and
 * allocates whenever the source changes, so in those cases the posted segments are filled directly.
 */
final class Intake {
  /** After this many reads with no sleep, the rank is polling, and the selector is only a cost. */
  private static final int READS_BEFORE_RESTING_SELECTOR = 2048;

  /** Reads in a row that make a stream. */
  private static final int STREAM_READS = 2;

  /** A read this long has paid for its system call, and is best kept in one warm segment. */
  private static final int LONG_READ_BYTES = 16 << 10;

  private final DatagramChannel channel;
  private final InetSocketAddress address;
  private final int bufferBytes;
  private final Readiness readiness;
  private final PostedSegments posted;
  private final int descriptor;
  private @Nullable SocketAddress lastSource;
  private boolean manySources;
  private int shortReadsInARow;
  private int reads;

  /** Takes a bound channel. */
  Intake(DatagramChannel channel, GmOptions options, Readiness readiness) throws IOException {
    this.channel = channel;
    this.readiness = readiness;
    channel
        .setOption(StandardSocketOptions.SO_RCVBUF, options.socketBufferBytes())
        .configureBlocking(false);
    address = (InetSocketAddress) channel.getLocalAddress();
    bufferBytes = channel.getOption(StandardSocketOptions.SO_RCVBUF);
    readiness.registerForSleep(channel);
    descriptor = Linux.AVAILABLE ? Linux.descriptorOf(channel) : -1;
    posted = new PostedSegments(Linux.AVAILABLE ? options.receiveTokens() : 1);
    if (options.offload()) {
      Linux.coalesceReads(channel);
    }
  }

  InetSocketAddress address() {
    return address;
  }

  /**
   * A quarter is kept back, for ACKs and for the bookkeeping that the kernel charges to the buffer.
   */
  int usableBytes() {
    return bufferBytes / 4 * 3;
  }

  /** Reads once. Returns the number of segments filled. */
  int poll(FrameSink sink) {
    if (++reads % READS_BEFORE_RESTING_SELECTOR == 0) {
      readiness.restIfAwake();
    }
    if (!Linux.AVAILABLE || (!manySources && shortReadsInARow < STREAM_READS)) {
      return readOne(sink);
    }
    int filled = posted.fill(descriptor);
    noteRead(filled == 0 ? -1 : posted.length(0));
    long readNanos = filled == 0 ? 0 : MonotonicClock.nowNanos();
    for (int i = 0; i < filled; i++) {
      Batch.split(readNanos, posted.segment(i), posted.length(i), sink);
    }
    return filled;
  }

  private int readOne(FrameSink sink) {
    Memory segment = posted.segment(0);
    ByteBuffer buffer = segment.view(0, segment.capacity());
    SocketAddress source;
    try {
      source = channel.receive(buffer);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    noteRead(source == null ? -1 : buffer.position());
    if (source == null) {
      return 0;
    }
    if (source != lastSource) {
      manySources = lastSource != null;
      lastSource = source;
    }
    Batch.split(MonotonicClock.nowNanos(), segment, buffer.position(), sink);
    return 1;
  }

  private void noteRead(int length) {
    shortReadsInARow =
        length < 0 || length >= LONG_READ_BYTES ? 0 : Math.min(STREAM_READS, shortReadsInARow + 1);
  }
}
