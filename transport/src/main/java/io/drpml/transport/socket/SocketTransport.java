package io.drpml.transport.socket;

import io.drpml.transport.StreamFilter;
import io.drpml.transport.Transport;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.IntFunction;

/** A transport that listens on a socket from the start, and learns of its peers later. */
public interface SocketTransport extends Transport {
  Board board();

  InetSocketAddress localAddress();

  /** Comes before the first send or poll. */
  void introduce(Introduction introduction);

  /**
   * What a transport must know of its job.
   *
   * @param addresses where a rank may be reached from this transport, the likeliest first
   */
  record Introduction(
      int rank,
      int size,
      Secret secret,
      IntFunction<List<InetSocketAddress>> addresses,
      StreamFilter filter) {}
}
