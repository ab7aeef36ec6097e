package io.drpml.transport;

import static io.drpml.TestData.buffer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.Communicator;
import io.drpml.PeerFailedException;
import io.drpml.Request;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.engine.Endpoint;
import io.drpml.engine.Hosts;
import io.drpml.progress.ThreadedDriver;
import io.drpml.transport.gm.GmOptions;
import io.drpml.transport.gm.GmTransport;
import io.drpml.transport.socket.Readiness;
import io.drpml.transport.socket.SocketTransport;
import io.drpml.wire.Identity;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Engines on real sockets whose peers have published addresses that lead elsewhere. */
class AddressesTest {
  private final List<SocketTransport> sockets = new ArrayList<>();

  @AfterEach
  void closeAll() {
    sockets.forEach(Transport::close);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gm", "tcp"})
  void theNextAddressIsTriedWhenTheFirstIsDeadOrAnotherRanks(String kind) throws IOException {
    List<InetSocketAddress> real = open(kind, 4);
    sockets.get(3).close();
    IntFunction<List<InetSocketAddress>> published =
        peer ->
            peer == 2 ? List.of(real.get(2)) : List.of(real.get(3), real.get(2), real.get(peer));
    List<Communicator> ranks =
        IntStream.range(0, 3).mapToObj(rank -> start(rank, published, "1m")).toList();
    Request bystander = ranks.get(2).irecv(buffer(100_000), Communicator.ANY_SOURCE, 0);
    Request receive = ranks.get(1).irecv(buffer(100_000), 0, 0);

    Request send = ranks.get(0).issend(buffer(100_000), 1, 0);
    while (!send.test()) {
      ranks.forEach(Communicator::progress);
    }

    assertThat(send.await().bytes()).isEqualTo(receive.await().bytes());
    assertThat(bystander.test()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"gm", "tcp"})
  void whenNoAddressWorksTheErrorListsThoseTried(String kind) throws IOException {
    List<InetSocketAddress> real = open(kind, 3);
    sockets.subList(1, 3).forEach(Transport::close);
    Communicator world = start(0, peer -> real.subList(1, 3), "1m");

    assertThatThrownBy(() -> world.ssend(buffer(1), 1, 0))
        .isInstanceOf(PeerFailedException.class)
        .hasMessageContaining(
            "to 127.0.0.1:%d or 127.0.0.1:%d", real.get(1).getPort(), real.get(2).getPort());
  }

  private List<InetSocketAddress> open(String kind, int count) throws IOException {
    GmOptions options = new GmOptions(1, 25_300, 99, 1472, 1 << 20, 16, 8, true);
    for (int i = 0; i < count; i++) {
      sockets.add(
          kind.equals("tcp")
              ? LoopbackJob.tcp()
              : GmTransport.open(List.of(LoopbackJob.BOARD), 1, options, new Readiness()).get(0));
    }
    return sockets.stream().map(SocketTransport::localAddress).toList();
  }

  private Communicator start(
      int rank, IntFunction<List<InetSocketAddress>> published, String timeout) {
    sockets
        .get(rank)
        .introduce(
            new SocketTransport.Introduction(
                rank, 3, LoopbackJob.SECRET, published, StreamFilter.NONE));
    Settings settings =
        Settings.defaults().with(Setting.PROGRESS, "manual").with(Setting.PEER_TIMEOUT, timeout);
    Identity self = new Identity(rank, 3, peer -> LoopbackJob.SECRET.passFor(rank, peer));
    return Endpoint.world(
        ThreadedDriver.start(
                self,
                settings,
                List.of(new Rail("only", 0, sockets.get(rank))),
                Hosts.UNKNOWN,
                1000)
            .engine());
  }
}
