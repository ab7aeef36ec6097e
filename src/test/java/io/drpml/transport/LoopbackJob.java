package io.drpml.transport;

import io.drpml.transport.socket.Board;
import io.drpml.transport.socket.Readiness;
import io.drpml.transport.socket.Secret;
import io.drpml.transport.socket.SocketTransport;
import io.drpml.transport.tcp.TcpTransport;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;

/** Introduces transports on loopback to each other, as start-up does. */
public final class LoopbackJob {
  public static final Secret SECRET = new Secret(new byte[] {42});
  public static final Board BOARD = new Board("lo", InetAddress.getLoopbackAddress(), 8, 65_536);

  private LoopbackJob() {}

  public static TcpTransport tcp() throws IOException {
    return new TcpTransport(BOARD, 0, 0, new Readiness());
  }

  public static <T extends SocketTransport> List<T> introduce(List<T> transports) {
    for (int rank = 0; rank < transports.size(); rank++) {
      transports
          .get(rank)
          .introduce(
              new SocketTransport.Introduction(
                  rank,
                  transports.size(),
                  SECRET,
                  peer -> List.of(transports.get(peer).localAddress()),
                  StreamFilter.NONE));
    }
    return transports;
  }
}
