package io.drpml.transport;

import java.nio.channels.GatheringByteChannel;
import java.nio.channels.SocketChannel;

/** Stands between a stream transport and its sockets, beneath the framing and the handshake. */
@FunctionalInterface
public interface StreamFilter {
  StreamFilter NONE = (peer, socket) -> socket;

  /**
   * What to write to in place of this non-blocking socket. It may take fewer bytes than the socket
   * would, and may close the socket and throw.
   */
  GatheringByteChannel writerFor(int peer, SocketChannel socket);
}
