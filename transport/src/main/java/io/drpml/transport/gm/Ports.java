package io.drpml.transport.gm;

import com.google.common.collect.Lists;
import io.drpml.transport.socket.Sockets;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.nio.channels.DatagramChannel;
import java.util.List;
import java.util.Set;

/** Finds a free port: an endpoint on a board that one rank has to itself. */
final class Ports {
  /** GM keeps these for its mapper and its IP driver. */
  private static final Set<Integer> RESERVED = Set.of(0, 1, 3);

  private static final int UDP_PORTS = 1 << 16;

  /** A bound socket, and the board that it is on. */
  record Opened(Board board, DatagramChannel channel) {}

  private Ports() {}

  /** Takes the lowest free port of the first board that has one. */
  static Opened open(List<Board> boards, GmOptions options) throws IOException {
    List<Board> allowed = boards.subList(0, Math.min(boards.size(), options.maxBoards()));
    int end = Math.min(options.maxPorts(), UDP_PORTS - options.portBase());
    for (Board board : allowed) {
      DatagramChannel channel = DatagramChannel.open(Sockets.familyOf(board.address()));
      for (int port = 0; port < end; port++) {
        if (!RESERVED.contains(port)
            && tryBind(
                channel, new InetSocketAddress(board.address(), options.portBase() + port))) {
          return new Opened(board, channel);
        }
      }
      channel.close();
    }
    throw new BindException(
        "no GM port is free on the boards %s, at UDP ports %s to %s; raise gm.max_ports_number or move gm.port_base"
            .formatted(
                Lists.transform(allowed, Board::name),
                options.portBase(),
                options.portBase() + end - 1));
  }

  private static boolean tryBind(DatagramChannel channel, InetSocketAddress address) {
    try {
      channel.bind(address);
      return true;
    } catch (IOException taken) {
      return false;
    }
  }
}
