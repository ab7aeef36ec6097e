package io.drpml.transport;

import static io.drpml.TestData.bytesOf;
import static io.drpml.TestData.direct;
import static io.drpml.TestData.patterned;
import static io.drpml.transport.Transport.NEVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.drpml.transport.socket.SocketTransport;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the engine may expect of every transport, on a path that loses nothing. */
public abstract class TransportContract {
  protected static final int RANKS = 3;

  protected List<? extends Transport> ranks;
  protected final List<List<byte[]>> received =
      List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());

  protected abstract List<? extends Transport> open() throws IOException;

  protected long now() {
    return MonotonicClock.nowNanos();
  }

  /** Lets a little time pass. */
  protected void pause() {
    Thread.onSpinWait();
  }

  @BeforeEach
  void openAll() throws IOException {
    ranks = open();
  }

  @AfterEach
  void closeAll() {
    ranks.forEach(Transport::close);
  }

  @Test
  void framesOfEverySizeUpToTheLimitArriveWhole() {
    int limit = ranks.get(0).limits().frameBytes();
    for (int length :
        IntStream.concat(
                IntStream.rangeClosed(1, 80),
                IntStream.of(1000, limit / 2, limit - 8, limit - 1, limit))
            .toArray()) {
      send(0, 1, patterned(length));
      assertThat(receive(1, 1)).containsExactly(patterned(length));
    }
  }

  @Test
  void framesOfOneBatchKeepTheirBoundsAndGoToTheirOwnPeers() {
    List<byte[]> frames =
        IntStream.range(0, 60).mapToObj(i -> patterned(1 + i * 397 % 1400)).toList();
    for (int i = 0; i < frames.size(); i++) {
      send(0, i < 40 || i % 2 == 0 ? 1 : 2, frames.get(i));
    }

    assertThat(receive(2, 10))
        .containsExactlyElementsOf(
            IntStream.range(20, 30).mapToObj(i -> frames.get(2 * i + 1)).toList());
    assertThat(receive(1, 50)).containsAll(frames.subList(0, 40));
  }

  @Test
  void ranksThatStartSendingToEachOtherAtOnceLoseNothing() {
    for (int from = 0; from < RANKS; from++) {
      send(from, (from + 1) % RANKS, patterned(10));
      send(from, (from + 2) % RANKS, patterned(20));
    }

    for (int rank = 0; rank < RANKS; rank++) {
      assertThat(receive(rank, 2)).containsExactlyInAnyOrder(patterned(10), patterned(20));
    }
  }

  @Test
  void theSendersBuffersAreNotReadAfterTheCall() {
    int length = ranks.get(0).limits().frameBytes();
    ByteBuffer frame = direct(patterned(length));

    assertThat(
            ranks
                .get(0)
                .trySend(now(), 1, Priority.LOW, frame.slice(0, 56), frame.slice(56, length - 56)))
        .isTrue();
    frame.put(0, new byte[length]);

    assertThat(receive(1, 1)).containsExactly(patterned(length));
  }

  @Test
  void aSinkMaySendWhileItBorrowsAFrame() {
    send(0, 1, patterned(100));
    List<byte[]> borrowed = new ArrayList<>();
    while (borrowed.isEmpty()) {
      step(0);
      ranks
          .get(1)
          .poll(
              now(),
              (nanos, memory, offset, length) -> {
                send(1, 0, patterned(200));
                borrowed.add(bytesOf(memory.view(offset, length)));
              });
    }

    assertThat(borrowed).containsExactly(patterned(100));
    assertThat(receive(0, 1)).containsExactly(patterned(200));
  }

  @Test
  void anIdleTransportHasNoInputAndNoDeadline() {
    assertThat(ranks.get(0).poll(now(), (nanos, memory, offset, length) -> {})).isZero();
    assertThat(ranks.get(0).nextDeadline()).isEqualTo(NEVER);
  }

  @Test
  void aWakeUpBeforeTheSleepIsNotLostToAPoll() {
    ranks.get(0).wakeUp();
    step(0);

    assertThatCode(() -> ranks.get(0).await(NEVER)).doesNotThrowAnyException();
  }

  @Test
  void inputEndsASleepAlsoAfterLongPolling() {
    send(0, 1, patterned(1));
    receive(1, 1);
    IntStream.range(0, 10_000).forEach(i -> step(1));

    send(0, 1, patterned(2));
    while (ranks.get(0).nextDeadline() != NEVER) {
      step(0);
    }
    step(0);
    ranks.get(1).await(NEVER);

    assertThat(receive(1, 1)).containsExactly(patterned(2));
  }

  protected void send(int from, int to, byte[] frame) {
    assertThat(trySend(from, to, frame)).isTrue();
  }

  protected boolean trySend(int from, int to, byte[] frame) {
    int headerBytes = Math.min(56, frame.length);
    ByteBuffer bytes = direct(frame);
    return ranks
        .get(from)
        .trySend(now(), to, Priority.LOW, bytes.slice(0, headerBytes), bytes.position(headerBytes));
  }

  protected List<byte[]> receive(int rank, int count) {
    while (received.get(rank).size() < count) {
      IntStream.range(0, RANKS).forEach(this::step);
    }
    List<byte[]> frames = List.copyOf(received.get(rank));
    received.get(rank).clear();
    return frames;
  }

  protected void step(int rank) {
    ranks
        .get(rank)
        .poll(
            now(),
            (nanos, memory, offset, length) ->
                received.get(rank).add(bytesOf(memory.view(offset, length))));
    ranks.get(rank).flush(now());
    pause();
  }

  /** Makes the ranks' transports known to each other. */
  protected static <T extends SocketTransport> List<T> introduced(Opener<T> opener)
      throws IOException {
    List<T> transports = new ArrayList<>();
    for (int rank = 0; rank < RANKS; rank++) {
      transports.add(opener.open(rank));
    }
    return LoopbackJob.introduce(transports);
  }

  protected interface Opener<T> {
    T open(int rank) throws IOException;
  }
}
