package io.drpml;

import static io.drpml.TestData.buffer;
import static io.drpml.TestData.patterned;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.faultinject.FaultKind;
import io.drpml.faultinject.FaultPlan;
import io.drpml.transport.Transport;
import io.drpml.transport.socket.SocketTransport;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real sockets against broken streams, dead rails and strangers. */
class SocketFaultsTest {
  @ParameterizedTest
  @CsvSource({"FLIP, flip 10%", "SPLIT, split 80%", "RESET, reset 10%"})
  void faultsBeneathTheFramingAreOnlyLoss(FaultKind kind, String plan) throws Exception {
    LocalJobs.run(
        2,
        Settings.defaults().with(Setting.TRANSPORT, "tcp").with(Setting.FAULTS, plan),
        job -> {
          exchangeUntil(
              job,
              () ->
                  job.injected(kind).applied() >= 30
                      && (kind == FaultKind.SPLIT
                          || job.counters().get(Counter.RECONNECTIONS) > 0));

          assertThat(job.failures()).isEmpty();
        });
  }

  @Test
  void ranksThatAllDialAtOnceKeepTheirFirstConnectionsAndRaiseNoAlarm() throws Exception {
    List<Job> jobs =
        Job.local(
            4, Settings.defaults().with(Setting.TRANSPORT, "tcp").with(Setting.PROGRESS, "manual"));
    List<Request> requests = new ArrayList<>();
    for (Job job : jobs) {
      for (int other = 0; other < jobs.size(); other++) {
        requests.add(job.world().issend(buffer(8), other, 0));
        requests.add(job.world().irecv(buffer(8), other, 0));
      }
    }

    while (!requests.stream().allMatch(Request::test)) {
      jobs.forEach(job -> job.world().progress());
    }

    assertThat(requests).allMatch(request -> request.await().bytes() == 8);
    assertThat(jobs)
        .allMatch(
            job ->
                job.counters().get(Counter.STRANGERS_REFUSED) + job.counters().checksumFailures()
                    == 0);
    jobs.stream()
        .map(job -> CompletableFuture.runAsync(job::close, task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gm,tcp", "tcp,gm"})
  void theSecondTransportTakesOverAndHandsBack(String transports) throws Exception {
    LocalJobs.run(
        2,
        Settings.defaults().with(Setting.TRANSPORT, transports),
        job -> {
          job.world().barrier();
          job.setFaults(FaultPlan.parse("rail 0: partition"));
          exchangeUntil(job, () -> job.paths().get(1).fragmentsSent() > 100);
          long before = job.paths().get(0).framesReceived();
          job.world().barrier();

          job.setFaults(FaultPlan.NONE);

          exchangeUntil(
              job,
              () ->
                  job.paths().get(0).framesReceived() > before + 1000
                      && job.paths().get(1).state() == PathStatus.State.STANDBY);
          assertThat(job.counters().get(Counter.RAILS_LEFT)).isPositive();
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"gm", "tcp", "gm,tcp"})
  void aRankWhoseSocketsAreGoneIsReportedWithItsHostLongBeforeTheDeadline(String transport)
      throws Exception {
    List<Transport> sockets = new ArrayList<>();
    Settings settings =
        Settings.defaults().with(Setting.TRANSPORT, transport).with(Setting.PEER_TIMEOUT, "1h");
    // More ranks than GM has connected sockets for, so that the last is first reached through the
    // shared one.
    List<Job> jobs =
        Job.local(
            36,
            settings.with(Setting.PROGRESS, "manual"),
            inner -> {
              sockets.add(inner);
              return inner;
            });
    CompletableFuture<RankFailure> told = new CompletableFuture<>();
    jobs.get(0).onFailure(told::complete);
    Request receive = jobs.get(0).world().irecv(buffer(1), 35, 0);

    sockets.subList(sockets.size() / 36 * 35, sockets.size()).forEach(Transport::close);

    assertThatThrownBy(receive::await)
        .hasMessageContaining("rank 35 (" + jobs.get(0).hostOf(35) + ") has gone")
        .hasMessageContaining("127.0.0.1:");
    assertThat(jobs.get(0).failures()).containsExactly(told.get());
    assertThat(told.get().rank()).isEqualTo(35);
    sockets.forEach(Transport::close);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gm", "tcp"})
  void aNewJobOnADeadRanksPortRefusesTheOldResends(String transport) throws Exception {
    List<Transport> sockets = new ArrayList<>();
    Settings settings =
        Settings.defaults()
            .with(Setting.TRANSPORT, transport)
            .with(Setting.PROGRESS, "manual")
            .with(Setting.PORT_RANGE, "25100-25199");
    UnaryOperator<Transport> collect =
        inner -> {
          sockets.add(inner);
          return inner;
        };
    Job old = Job.local(2, settings, collect).get(1);
    InetSocketAddress taken = ((SocketTransport) sockets.get(0)).localAddress();
    sockets.get(0).close();
    int port = taken.getPort();
    // GM's lowest free port is its number 2.
    Job successor =
        Job.local(
                2,
                settings.with(
                    Setting.PORT_RANGE, (transport.equals("gm") ? port - 2 : port) + "-25199"),
                collect)
            .get(0);
    assertThat(((SocketTransport) sockets.get(2)).localAddress()).isEqualTo(taken);
    Request receive = successor.world().irecv(buffer(8), 1, 0);

    old.world().send(buffer(8), 0, 0);
    while (refused(successor) < 3) {
      old.world().progress();
      successor.world().progress();
    }

    assertThat(receive.test()).isFalse();
    assertThat(old.counters().get(Counter.BYTES_DELIVERED)).isZero();
    sockets.forEach(Transport::close);
  }

  @Test
  void strangersOfEveryKindAreRefusedAndCountedAndTheJobGoesOn() throws Exception {
    List<InetSocketAddress> ports = new CopyOnWriteArrayList<>();
    UnaryOperator<Transport> collect =
        inner -> {
          ports.add(((SocketTransport) inner).localAddress());
          return inner;
        };
    byte[] hugeLength = {-1, -1, -1, 127, 0, 0, 0, 0};
    LocalJobs.run(
        2,
        Settings.defaults().with(Setting.TRANSPORT, "tcp,gm"),
        collect,
        job -> {
          InetSocketAddress tcp = ports.get(2 * job.world().rank());
          try (Socket silent = new Socket(tcp.getAddress(), tcp.getPort());
              DatagramSocket noise = new DatagramSocket(0, tcp.getAddress())) {
            for (byte[] words :
                List.of(
                    new byte[0],
                    "GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8),
                    hugeLength,
                    patterned(100))) {
              try (Socket caller = new Socket(tcp.getAddress(), tcp.getPort())) {
                caller.getOutputStream().write(words);
              }
            }
            for (int length = 1; length <= 50; length++) {
              noise.send(
                  new DatagramPacket(
                      patterned(27 * length), 27 * length, ports.get(2 * job.world().rank() + 1)));
            }

            exchangeUntil(
                job,
                () ->
                    job.counters().get(Counter.STRANGERS_REFUSED) >= 4
                        && job.counters().checksumFailures() >= 50);

            assertThat(silent.isConnected()).isTrue();
            assertThat(job.paths()).allMatch(path -> path.checksumFailures() == 0);
          }
        });
  }

  private static long refused(Job job) {
    return job.counters().get(Counter.FRAMES_REFUSED)
        + job.counters().get(Counter.STRANGERS_REFUSED);
  }

  /** Two ranks swap checked messages of many sizes until the condition holds on both. */
  private static void exchangeUntil(Job job, BooleanSupplier condition) {
    Communicator world = job.world();
    int other = 1 - world.rank();
    for (int round = 0; ; round++) {
      int length = (1 << round % 20) + round;
      int met = condition.getAsBoolean() ? 1 : 0;
      byte[] received = new byte[length];
      Status status =
          world.sendRecv(
              buffer(length), other, met, MessageBuffer.of(received), other, Communicator.ANY_TAG);
      assertThat(Arrays.mismatch(received, patterned(length))).isEqualTo(-1);
      if (met == 1 && status.tag() == 1) {
        return;
      }
    }
  }
}
