package io.drpml.transport.gm;

import io.drpml.transport.FrameSink;
import io.drpml.transport.Memory;
import io.drpml.transport.MonotonicClock;
import io.drpml.transport.socket.Readiness;
import io.drpml.transport.socket.Sockets;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import org.jspecify.annotations.Nullable;

/** The socket that a rank's address names, and that all its datagrams arrive at. */
final class Intake implements Closeable {
  /** After this many reads with no sleep, the rank is polling, and the selector is only a cost. */
  private static final int READS_BEFORE_RESTING_SELECTOR = 2048;

  private final DatagramChannel channel;
  private final InetSocketAddress address;
  private final int bufferBytes;
  private final Readiness readiness;
  private final Memory input = Memory.allocate(1 << 16);
  private @Nullable SocketAddress onlySource;
  private int nativeDescriptor = -1;
  private int reads;

  Intake(InetAddress local, GmTransport.Options options, Readiness readiness) throws IOException {
    this.readiness = readiness;
    channel = DatagramChannel.open(Sockets.familyOf(local));
    try {
      channel.setOption(StandardSocketOptions.SO_RCVBUF, options.socketBufferBytes());
      channel.bind(new InetSocketAddress(local, 0)).configureBlocking(false);
      address = (InetSocketAddress) channel.getLocalAddress();
      bufferBytes = channel.getOption(StandardSocketOptions.SO_RCVBUF);
      readiness.registerForSleep(channel);
    } catch (IOException e) {
      Sockets.close(channel);
      throw e;
    }
    if (options.offload()) {
      Linux.coalesceReads(channel);
    }
  }

  InetSocketAddress address() {
    return address;
  }

  /** The kernel charges its own bookkeeping to the buffer, so not all of it holds frames. */
  int usableBytes() {
    return bufferBytes / 4 * 3;
  }

  /** Reads once. Returns whether anything came. */
  boolean poll(FrameSink sink) {
    if (++reads % READS_BEFORE_RESTING_SELECTOR == 0) {
      readiness.restIfAwake();
    }
    int length = nativeDescriptor < 0 ? receive() : Linux.read(nativeDescriptor, input);
    if (length > 0) {
      Batch.split(MonotonicClock.nowNanos(), input, length, sink);
    }
    return length >= 0;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  /** The channel is the quicker way to read, but allocates whenever the source changes. */
  private int receive() {
    ByteBuffer buffer = input.view(0, input.capacity());
    SocketAddress source;
    try {
      source = channel.receive(buffer);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (source == null) {
      return -1;
    }
    if (source != onlySource) {
      nativeDescriptor = onlySource != null && Linux.AVAILABLE ? Linux.descriptorOf(channel) : -1;
      onlySource = source;
    }
    return buffer.position();
  }
}
