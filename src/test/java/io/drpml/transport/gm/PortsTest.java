package io.drpml.transport.gm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.condition.OS.LINUX;

import com.google.common.net.InetAddresses;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.transport.LoopbackJob;
import io.drpml.transport.Priority;
import io.drpml.transport.socket.Board;
import io.drpml.transport.socket.Readiness;
import io.drpml.transport.socket.Sockets;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Uses loopback addresses of its own, so that no other job's ports are in the way. */
@EnabledOnOs(LINUX)
class PortsTest {
  private static final int BASE = 26_000;

  private final List<Board> boards = List.of(board(1), board(2));
  private final List<Closeable> opened = new ArrayList<>();

  @AfterEach
  void closeAll() {
    opened.forEach(Sockets::close);
  }

  @Test
  void reservedPortsAreSkippedAndAFullBoardGivesWayToTheNext() throws IOException {
    GmOptions options = options(2, 6, 1472, 1);
    List<String> places = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      Ports.Opened port = open(options);
      places.add(port.board().name() + ":" + (port.channel().socket().getLocalPort() - BASE));
    }

    assertThat(places).containsExactly("lo1:2", "lo1:4", "lo1:5", "lo2:2");
    assertThatThrownBy(() -> open(options(1, 6, 1472, 1)))
        .hasMessageStartingWith(
            "no GM port is free on the boards [lo1], at UDP ports 26000 to 26005");
  }

  @Test
  void eachBoardUpToTheNumberOfModulesGetsAPort() throws IOException {
    List<Ports.Opened> ports =
        Ports.open(List.of(board(1), board(2), board(3)), 2, options(4, 6, 1472, 1));
    ports.forEach(port -> opened.add(port.channel()));

    assertThat(ports).map(Ports.Opened::board).isEqualTo(boards);
  }

  @Test
  void theDefaultsHaveRoomFor256RanksOnOneBoard() throws IOException {
    GmOptions options = options(1, Settings.defaults().get(Setting.GM_MAX_PORTS), 1472, 1);
    Set<Integer> ports = new HashSet<>();
    for (int i = 0; i < 256; i++) {
      ports.add(open(options).channel().socket().getLocalPort());
    }

    assertThat(ports).hasSize(256);
  }

  @Test
  void discoveryFindsLoopbackWithItsMtu() throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();

    assertThat(Board.discover())
        .contains(new Board("lo", loopback, 8, NetworkInterface.getByName("lo").getMTU()));
  }

  @ParameterizedTest
  @CsvSource({"1200, 1192", "32768, 1464"})
  void aDatagramFitsBothTheSegmentSizeAndTheMtu(int segmentBytes, int frameBytes)
      throws IOException {
    try (GmTransport transport =
        GmTransport.open(boards, 1, options(1, 99, segmentBytes, 1), new Readiness()).get(0)) {
      assertThat(transport.limits().frameBytes()).isEqualTo(frameBytes);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 8})
  void oneReadFillsAsManySegmentsAsThereAreReceiveTokens(int tokens) throws IOException {
    try (GmTransport transport =
        GmTransport.open(boards, 1, options(1, 99, 1472, tokens), new Readiness()).get(0)) {
      LoopbackJob.introduce(List.of(transport));
      for (int i = 0; i < 30; i++) {
        transport.trySend(0, 0, Priority.LOW, ByteBuffer.allocate(100), ByteBuffer.allocate(0));
        transport.flush(0);
      }

      int most = 0;
      for (int read = 0; read < 30; ) {
        int segments = transport.poll(0, (nanos, memory, offset, length) -> {});
        most = Math.max(most, segments);
        read += segments;
      }
      assertThat(most).isEqualTo(tokens);
    }
  }

  private Ports.Opened open(GmOptions options) throws IOException {
    Ports.Opened port = Ports.open(boards, 1, options).get(0);
    opened.add(port.channel());
    return port;
  }

  private static GmOptions options(
      int maxBoards, int maxPorts, int segmentBytes, int receiveTokens) {
    return new GmOptions(maxBoards, BASE, maxPorts, segmentBytes, 1 << 20, 16, receiveTokens, true);
  }

  private static Board board(int number) {
    long pid = ProcessHandle.current().pid();
    return new Board(
        "lo" + number,
        InetAddresses.forString("127.%d.%d.%d".formatted(1 + pid / 256 % 250, pid % 256, number)),
        8,
        1500);
  }
}
