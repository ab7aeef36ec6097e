package io.drpml.transport.gm;

import com.google.common.collect.Lists;
import io.drpml.transport.socket.Board;
import io.drpml.transport.socket.Sockets;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.DatagramChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds free ports: endpoints on a board that one rank has to itself. */
final class Ports {
  /** GM keeps these for its mapper and its IP driver. */
  private static final Set<Integer> RESERVED = Set.of(0, 1, 3);

  private static final int UDP_PORTS = 1 << 16;

  /** A bound socket, and the board that it is on. */
  record Opened(Board board, DatagramChannel channel) {}

  private Ports() {}

  /**
   * Takes the lowest free port of each board, up to a number of boards, and passes over full ones.
   */
  static List<Opened> open(List<Board> boards, int most, GmOptions options) throws IOException {
    List<Board> allowed = boards.subList(0, Math.min(boards.size(), options.maxBoards()));
    int end = Math.min(options.maxPorts(), UDP_PORTS - options.portBase());
    List<Opened> opened = new ArrayList<>();
    for (int i = 0; i < allowed.size() && opened.size() < most; i++) {
      Board board = allowed.get(i);
      DatagramChannel channel = DatagramChannel.open(Sockets.familyOf(board.address()));
      if (IntStream.range(0, end)
          .filter(port -> !RESERVED.contains(port))
          .anyMatch(port -> tryBind(channel, board.address(), options.portBase() + port))) {
        opened.add(new Opened(board, channel));
      } else {
        channel.close();
      }
    }
    if (opened.isEmpty()) {
      throw new BindException(
          "no GM port is free on the boards %s, at UDP ports %s to %s, of which three are reserved; raise gm.max_ports_number or change port_range"
              .formatted(
                  Lists.transform(allowed, Board::name),
                  options.portBase(),
                  options.portBase() + end - 1));
    }
    return opened;
  }

  private static boolean tryBind(DatagramChannel channel, InetAddress host, int port) {
    try {
      channel.bind(new InetSocketAddress(host, port));
      return true;
    } catch (IOException taken) {
      return false;
    }
  }
}
