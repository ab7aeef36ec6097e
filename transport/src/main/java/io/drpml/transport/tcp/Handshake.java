package io.drpml.transport.tcp;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A socket whose other end has not yet said who it is. */
final class Handshake {
  final SocketChannel channel;
  final long deadlineNanos;

  /** What we open with, or null if the other end dialled. */
  final @Nullable Hello dialled;

  private final ByteBuffer answer = ByteBuffer.allocate(Hello.BYTES);

  Handshake(SocketChannel channel, @Nullable Hello dialled, long deadlineNanos) {
    this.channel = channel;
    this.dialled = dialled;
    this.deadlineNanos = deadlineNanos;
  }

  /** A new socket always has room for these few bytes. */
  void say(Hello hello) throws IOException {
    if (channel.write(hello.encode()) != Hello.BYTES) {
      throw new IOException("no room for the hello");
    }
  }

  /** Empty until the whole hello has come. */
  Optional<Hello> hear() throws IOException {
    if (channel.read(answer) < 0) {
      throw new EOFException("closed before its hello");
    }
    return answer.hasRemaining()
        ? Optional.empty()
        : Optional.of(Hello.decode(answer).orElseThrow(() -> new IOException("not a sound hello")));
  }
}
