package io.drpml.transport.socket;

import io.drpml.transport.Transport;
import java.net.InetSocketAddress;
import java.util.List;

/** A transport that listens on a socket from the start, and learns its peers' addresses later. */
public interface SocketTransport extends Transport {
  InetSocketAddress localAddress();

  /** Gives the address of every rank, in rank order. Comes before the first send or poll. */
  void setPeers(List<InetSocketAddress> addresses);
}
