package io.drpml.transport.gm;

import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.TestData;
import io.drpml.transport.Priority;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DispatcherTest {
  private static final int TOKENS = 5;

  /** A socket that is full until the test says otherwise. */
  private static final class Socket implements Drain {
    final List<Integer> frameLengths = new ArrayList<>();
    boolean full;

    @Override
    public boolean write(Batch batch) {
      if (!full) {
        byte[] datagrams = TestData.bytesOf(batch.unsent(false));
        Batch.split(
            0,
            TestData.memoryOf(datagrams),
            datagrams.length,
            (nanos, memory, offset, length) -> frameLengths.add(length));
        batch.onSent(datagrams.length);
      }
      return !full;
    }
  }

  private final List<Socket> sockets = Stream.generate(Socket::new).limit(8).toList();
  private final Socket express = new Socket();
  private final Dispatcher dispatcher = new Dispatcher(1472, TOKENS, sockets::get, express);

  @Test
  void aFullSocketHoldsUpOnlyItsOwnPeer() {
    sockets.get(0).full = true;
    assertThat(send(0, Priority.LOW, 1)).isTrue();

    assertThat(send(0, Priority.LOW, 2)).isFalse();
    assertThat(send(1, Priority.LOW, 3)).isTrue();
    assertThat(sockets.get(1).frameLengths).containsExactly(3);

    sockets.get(0).full = false;
    dispatcher.flush();
    assertThat(sockets.get(0).frameLengths).containsExactly(1);
    assertThat(dispatcher.isIdle()).isTrue();
  }

  @Test
  void highPriorityPassesBulkThatWaits() {
    sockets.get(0).full = true;
    send(0, Priority.LOW, 1);

    assertThat(dispatcher.trySend(0, Priority.HIGH, ByteBuffer.allocate(2), ByteBuffer.allocate(0)))
        .isTrue();
    assertThat(send(0, Priority.LOW, 3)).isFalse();

    assertThat(express.frameLengths).containsExactly(2);
  }

  @Test
  void bulkCannotTakeTheTokensReservedForControl() {
    sockets.forEach(socket -> socket.full = true);

    assertThat(IntStream.range(0, 4).mapToObj(peer -> send(peer, Priority.LOW, 1)))
        .containsExactly(true, true, true, false);
    assertThat(IntStream.range(4, 7).mapToObj(peer -> send(peer, Priority.HIGH, 1)))
        .containsExactly(true, true, false);

    sockets.forEach(socket -> socket.full = false);
    dispatcher.flush();
    assertThat(send(3, Priority.LOW, 1)).isTrue();
  }

  private boolean send(int peer, Priority priority, int length) {
    boolean taken =
        dispatcher.trySend(peer, priority, ByteBuffer.allocate(length), ByteBuffer.allocate(0));
    dispatcher.flush();
    return taken;
  }
}
