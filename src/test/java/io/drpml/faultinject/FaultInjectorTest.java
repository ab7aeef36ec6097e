package io.drpml.faultinject;

import static io.drpml.TestData.patterned;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.faultinject.sim.VirtualTransports;
import io.drpml.transport.Priority;
import io.drpml.transport.Rail;
import io.drpml.transport.Transport;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.GatheringByteChannel;
import java.nio.channels.SocketChannel;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultInjectorTest {
  private static final long MILLISECOND = 1_000_000;
  private static final List<String> NAMES = List.of("gm/eth0", "gm/eth1", "tcp/eth1");

  private final Transport wire = new VirtualTransports().among(3);
  private FaultInjector injector;
  private List<Rail> rails;

  @ParameterizedTest
  @CsvSource({
    "rail 1, 1",
    "rail gm, 0 1",
    "RAIL tcp/ETH1, 2",
    "0->1, 0 1 2",
    "1->0, ''",
    "1 <-> 0 rail 2, 2",
    "1<->*, 0 1 2",
    "2<->*, ''"
  })
  void aPartitionCutsTheLinksAndRailsThatItNames(String selector, String cutRails) {
    start(selector + ": partition");

    IntStream.range(0, 3).forEach(rail -> send(rail, 0, 100));

    assertThat(
            IntStream.range(0, 3)
                .filter(rail -> injector.count(FaultKind.PARTITION, 1, rail).applied() == 1)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(" ")))
        .isEqualTo(cutRails);
  }

  @ParameterizedTest
  @CsvSource({
    "after 3ms for 2ms, ...xx.......",
    "for 1ms, x...........",
    "after 10ms, ..........xx",
    "every 5ms for 2ms, .....xx...xx",
    "after 1ms every 4ms for 1ms, .x...x...x.."
  })
  void aTimedRuleIsInForceOnlyAtItsTimes(String timing, String lost) {
    start("partition " + timing);

    assertThat(lossesOfTwelveFrames(FaultKind.PARTITION)).isEqualTo(lost);
  }

  @ParameterizedTest
  @CsvSource({
    "nth 1: loss 100%, x...........",
    "nth 3 .. 5: loss 100%, ..xxx.......",
    "nth 2: loss 100%; nth 4: loss 100%, .x.x........"
  })
  void nthPicksFramesByTheirTurn(String plan, String lost) {
    start(plan);

    assertThat(lossesOfTwelveFrames(FaultKind.LOSS)).isEqualTo(lost);
  }

  @Test
  void aPlanCanBeReplacedAndTheCountsGoOn() {
    start("loss 100%");
    send(0, 0, 100);
    injector.setPlan(FaultPlan.NONE);
    send(0, 0, 100);
    injector.setPlan(FaultPlan.parse("rail 0: loss 100%"));
    send(0, 0, 100);

    assertThat(injector.count(FaultKind.LOSS)).isEqualTo(new FaultCount(2, 2, 2));
  }

  @Test
  void theRailsShareOneBoundOnHeldFrames() {
    start("delay 1s");

    assertThat(send(0, 0, HeldFrames.MAX_BYTES / 2)).isTrue();
    assertThat(send(1, 0, HeldFrames.MAX_BYTES / 2)).isTrue();
    assertThat(send(2, 0, 100)).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "rail 3: loss 1% | names rail 3, but the rails are [0 gm/eth0, 1 gm/eth1, 2 tcp/eth1]",
        "rail g: loss 1% | names rail g",
        "rail gm: reset 1% | covers no TCP rail"
      })
  void aPlanThatDoesNotFitTheRailsIsRefused(String plan, String message) {
    assertThatThrownBy(() -> start(plan)).hasMessageContaining(message);
  }

  @Test
  void splitAndFlippedWritesChangeOneBitEachAndLeaveTheSourceAlone() throws IOException {
    start("split 100% flip 100%");
    byte[] data = patterned(2000);
    try (ServerSocket server = listen();
        SocketChannel socket = SocketChannel.open(server.getLocalSocketAddress());
        Socket other = server.accept()) {
      GatheringByteChannel writer = injector.streamFilter(2).writerFor(1, socket);
      ByteBuffer[] sources = {ByteBuffer.wrap(data, 0, 700), ByteBuffer.wrap(data, 700, 1300)};
      int writes = 0;
      for (; sources[1].hasRemaining(); writes++) {
        writer.write(sources);
      }

      BitSet wrong = BitSet.valueOf(other.getInputStream().readNBytes(data.length));
      wrong.xor(BitSet.valueOf(patterned(2000)));
      assertThat(data).isEqualTo(patterned(2000));
      assertThat(wrong.cardinality()).isEqualTo(writes).isGreaterThan(1);
      assertThat(injector.count(FaultKind.FLIP).applied()).isEqualTo(writes);
      assertThat(injector.count(FaultKind.SPLIT).applied()).isEqualTo(writes - 1);
    }
  }

  @Test
  void aResetReachesBothEnds() throws IOException {
    start("reset 100%");
    try (ServerSocket server = listen();
        SocketChannel socket = SocketChannel.open(server.getLocalSocketAddress());
        Socket other = server.accept()) {
      GatheringByteChannel writer = injector.streamFilter(2).writerFor(1, socket);

      assertThatThrownBy(() -> writer.write(ByteBuffer.allocate(8)))
          .isInstanceOf(IOException.class);
      assertThatThrownBy(() -> other.getInputStream().read()).hasMessageContaining("reset");
      assertThat(injector.count(FaultKind.RESET, 1, 2).applied()).isEqualTo(1);
    }
  }

  private static ServerSocket listen() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  }

  private void start(String plan) {
    injector = new FaultInjector(FaultPlan.parse(plan), 1, 0, 7 * MILLISECOND);
    rails = injector.wrap(NAMES.stream().map(name -> new Rail(name, 0, wire)).toList());
  }

  private String lossesOfTwelveFrames(FaultKind kind) {
    StringBuilder marks = new StringBuilder();
    for (int millis = 0; millis < 12; millis++) {
      long before = injector.count(kind).applied();
      send(0, millis, 100);
      marks.append(injector.count(kind).applied() > before ? 'x' : '.');
    }
    return marks.toString();
  }

  private boolean send(int rail, long ageMillis, int bytes) {
    return rails
        .get(rail)
        .transport()
        .trySend(
            (7 + ageMillis) * MILLISECOND,
            1,
            Priority.LOW,
            ByteBuffer.allocate(56),
            ByteBuffer.allocate(bytes - 56));
  }
}
