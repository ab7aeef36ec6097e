package io.drpml.bootstrap;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import io.drpml.DrpmlException;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.transport.Rail;
import io.drpml.transport.StreamFilter;
import io.drpml.transport.gm.GmOptions;
import io.drpml.transport.gm.GmTransport;
import io.drpml.transport.socket.Board;
import io.drpml.transport.socket.Readiness;
import io.drpml.transport.socket.Secret;
import io.drpml.transport.socket.SocketTransport;
import io.drpml.transport.socket.SocketTransport.Introduction;
import io.drpml.transport.socket.Sockets;
import io.drpml.transport.tcp.TcpTransport;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntFunction;

/** A rank's sockets, from their opening until they become its rails. */
public final class Listening {
  private final Readiness readiness;
  private final List<Opened> opened = new ArrayList<>();
  private final Card card;

  private record Opened(String kind, SocketTransport transport) {}

  /** Opens each transport on each interface that the settings choose. */
  public Listening(int rank, Settings settings) {
    try {
      readiness = new Readiness();
    } catch (IOException e) {
      throw cannotListen(rank, e);
    }
    try {
      List<Board> boards = Interfaces.choose(Board.discover(), settings);
      for (String kind : Splitter.on(',').split(settings.get(Setting.TRANSPORT))) {
        open(kind, boards, settings);
      }
    } catch (IOException | IllegalArgumentException e) {
      close();
      throw cannotListen(rank, e);
    }
    card =
        new Card(
            HexFormat.of().formatHex(Secret.randomBytes(Long.BYTES)),
            Whereabouts.here(),
            Roster.termsOf(settings),
            opened.stream()
                .map(each -> new Card.Address(each.kind(), each.transport().localAddress()))
                .toList());
  }

  Card card() {
    return card;
  }

  /** Earlier transports are preferred to later ones, and then faster interfaces to slower. */
  public List<Rail> toRails(int rank, Roster roster, IntFunction<StreamFilter> filters) {
    roster.checkTerms(rank);
    List<Rail> rails = new ArrayList<>();
    int tier = 0;
    for (int i = 0; i < opened.size(); i++) {
      Opened own = opened.get(i);
      Board board = own.transport().board();
      List<Board> siblings =
          opened.stream()
              .filter(each -> each.kind().equals(own.kind()))
              .map(each -> each.transport().board())
              .toList();
      own.transport()
          .introduce(
              new Introduction(
                  rank,
                  roster.cards.size(),
                  roster.secret,
                  peer ->
                      Routing.candidates(
                          board, siblings, addressesOf(own.kind(), roster.cards.get(peer))),
                  filters.apply(i)));
      tier = i > 0 && areAlike(opened.get(i - 1), own) ? tier : i;
      String name =
          board.address().isLoopbackAddress() ? own.kind() : own.kind() + "/" + board.name();
      rails.add(new Rail(name, tier, own.transport()));
    }
    return rails;
  }

  public void close() {
    Sockets.close(readiness);
    opened.forEach(each -> each.transport().close());
  }

  private void open(String kind, List<Board> boards, Settings settings) throws IOException {
    int most = settings.get(Setting.MAX_PTL_MODULES);
    List<Integer> ports = settings.get(Setting.PORT_RANGE);
    if (kind.equals("gm")) {
      GmTransport.open(boards, most, gmOptions(settings, ports), readiness)
          .forEach(transport -> opened.add(new Opened(kind, transport)));
      return;
    }
    for (Board board : Iterables.limit(boards, most)) {
      opened.add(
          new Opened(
              kind,
              ports.isEmpty()
                  ? new TcpTransport(board, 0, 0, readiness)
                  : new TcpTransport(board, ports.get(0), ports.get(1), readiness)));
    }
  }

  /** An address that this host has too, as a container bridge's is, cannot lead to another host. */
  private List<InetSocketAddress> addressesOf(String kind, Card peer) {
    boolean elsewhere = !peer.whereabouts().host().equals(card.whereabouts().host());
    List<InetSocketAddress> all =
        peer.addresses().stream()
            .filter(address -> address.transport().equals(kind))
            .map(Card.Address::socket)
            .toList();
    List<InetSocketAddress> foreign =
        all.stream()
            .filter(
                socket ->
                    card.addresses().stream()
                        .noneMatch(own -> own.socket().getAddress().equals(socket.getAddress())))
            .toList();
    return elsewhere && !foreign.isEmpty() ? foreign : all;
  }

  private static boolean areAlike(Opened one, Opened other) {
    return one.kind().equals(other.kind())
        && Interfaces.megabits(one.transport().board())
            == Interfaces.megabits(other.transport().board());
  }

  private static GmOptions gmOptions(Settings settings, List<Integer> ports) {
    int maxPorts = settings.get(Setting.GM_MAX_PORTS);
    return new GmOptions(
        settings.get(Setting.GM_MAX_BOARDS),
        ports.isEmpty() ? GmOptions.DEFAULT_PORT_BASE : ports.get(0),
        ports.isEmpty() ? maxPorts : Math.min(maxPorts, ports.get(1) - ports.get(0) + 1),
        settings.get(Setting.GM_SEGMENT_SIZE),
        settings.get(Setting.GM_SOCKET_BUFFER),
        settings.get(Setting.GM_SEND_TOKENS),
        settings.get(Setting.GM_RECEIVE_TOKENS),
        settings.get(Setting.GM_OFFLOAD));
  }

  private static DrpmlException cannotListen(int rank, Exception cause) {
    return new DrpmlException(
        "Rank %s (%s) cannot listen: %s"
            .formatted(rank, Whereabouts.here().host(), cause.getMessage()));
  }
}
