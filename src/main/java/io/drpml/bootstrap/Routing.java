package io.drpml.bootstrap;

import io.drpml.transport.socket.Board;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Decides which of a peer's addresses one of our interfaces should try, and in what order. */
final class Routing {
  private Routing() {}

  /**
   * Those on its subnet come first, then those that may be behind a router. One on the subnet of
   * another of our interfaces is left to that. Interfaces that are alike start at different ones.
   */
  static List<InetSocketAddress> candidates(
      Board board, List<Board> boards, List<InetSocketAddress> published) {
    List<InetSocketAddress> near = new ArrayList<>();
    List<InetSocketAddress> far = new ArrayList<>();
    for (InetSocketAddress socket : published) {
      InetAddress address = socket.getAddress();
      if (board.isOnSubnetOf(address)) {
        near.add(socket);
      } else if (Board.sharePrefix(board.address(), address, 0)
          && boards.stream().noneMatch(other -> other.isOnSubnetOf(address))) {
        far.add(socket);
      }
    }
    List<Board> alike =
        boards.stream().filter(other -> other.isOnSubnetOf(board.address())).toList();
    Collections.rotate(near, -alike.indexOf(board));
    Collections.rotate(far, -boards.indexOf(board));
    near.addAll(far);
    return near;
  }
}
