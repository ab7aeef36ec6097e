package io.drpml.transport.tcp;

import io.drpml.transport.socket.Secret;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;
import org.jspecify.annotations.Nullable;

/** A socket whose other end has not yet proven who it is. */
final class Handshake {
  /** Covers two lost SYNs, which the kernel repeats after one second and after three. */
  private static final long TIMEOUT_NANOS = 5_000_000_000L;

  /** Whom we dialled, and where. */
  record Dial(Connection connection, InetSocketAddress address) {}

  final SocketChannel channel;
  final long startNanos;
  final Proof proof;

  /** Null if the other end dialled. */
  final @Nullable Dial dial;

  /** What we have said as the dialler, once the other end has challenged us. */
  @Nullable Hello said;

  Handshake(SocketChannel channel, @Nullable Dial dial, Secret secret, long startNanos) {
    this.channel = channel;
    this.dial = dial;
    this.startNanos = startNanos;
    proof = new Proof(secret, dial != null);
  }

  long deadline() {
    return startNanos + TIMEOUT_NANOS;
  }

  /** A new socket always has room for these few bytes. */
  static void say(WritableByteChannel writer, ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      if (writer.write(bytes) == 0) {
        throw new IOException("no room for the handshake");
      }
    }
  }
}
