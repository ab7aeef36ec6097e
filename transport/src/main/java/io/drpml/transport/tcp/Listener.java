package io.drpml.transport.tcp;

import static io.drpml.transport.Transport.NEVER;

import io.drpml.transport.socket.Readiness;
import io.drpml.transport.socket.Sockets;
import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** The socket that a rank's address names. */
final class Listener implements Closeable {
  private static final int BACKLOG = 1024;
  private static final long PAUSE_NANOS = 10_000_000;

  final InetSocketAddress address;
  final SelectionKey key;

  private final ServerSocketChannel channel;
  private final Readiness readiness;
  private long resumeNanos = NEVER;

  /** Takes the lowest free port of the range. Port 0 is any that the system has free. */
  Listener(InetAddress host, int firstPort, int lastPort, Readiness readiness) throws IOException {
    this.readiness = readiness;
    channel = bind(host, firstPort, lastPort);
    try {
      address = (InetSocketAddress) channel.getLocalAddress();
      key = readiness.register(channel.configureBlocking(false), SelectionKey.OP_ACCEPT, null);
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  /** After a failure the caller stays in the backlog, so the listener rests, or it would spin. */
  @Nullable SocketChannel accept(long nowNanos) throws IOException {
    try {
      return channel.accept();
    } catch (IOException e) {
      readiness.setInterest(key, 0);
      resumeNanos = nowNanos + PAUSE_NANOS;
      throw e;
    }
  }

  long deadline() {
    return resumeNanos;
  }

  void expire(long nowNanos) {
    if (resumeNanos <= nowNanos) {
      resumeNanos = NEVER;
      readiness.setInterest(key, SelectionKey.OP_ACCEPT);
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  /** Two ranks can both bind a port that only one can listen on, so each try has a new socket. */
  private static ServerSocketChannel bind(InetAddress host, int firstPort, int lastPort)
      throws IOException {
    for (int port = firstPort; ; port++) {
      ServerSocketChannel socket = ServerSocketChannel.open(Sockets.familyOf(host));
      try {
        return socket.bind(new InetSocketAddress(host, port), BACKLOG);
      } catch (IOException e) {
        socket.close();
        if (port == lastPort) {
          throw port == 0
              ? e
              : new BindException(
                  "no TCP port from %s to %s is free; widen port_range"
                      .formatted(firstPort, lastPort));
        }
      }
    }
  }
}
