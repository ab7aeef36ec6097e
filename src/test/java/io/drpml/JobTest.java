package io.drpml;

import static io.drpml.LocalJobs.faulty;
import static io.drpml.TestData.buffer;
import static io.drpml.TestData.bytesOf;
import static io.drpml.TestData.direct;
import static io.drpml.TestData.patterned;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.drpml.faultinject.FaultKind;
import io.drpml.transport.ForwardingTransport;
import io.drpml.transport.Priority;
import io.drpml.transport.Transport;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real threads on real sockets. */
class JobTest {

  @ParameterizedTest
  @ValueSource(strings = {"gm", "tcp"})
  void messagesOfAllSizesCrossInBothDirectionsAtOnceUnderFaults(String transport) throws Exception {
    LocalJobs.run(
        2,
        faulty(transport),
        job -> {
          Communicator world = job.world();
          int other = 1 - world.rank();
          for (int length = 0; length < 12 << 20; length = 3 * length + 1) {
            ByteBuffer received =
                length % 2 == 0 ? ByteBuffer.allocate(length) : ByteBuffer.allocateDirect(length);
            Request receive = world.irecv(MessageBuffer.of(received), other, 0);
            world.ssend(
                world.rank() == 0 ? buffer(length) : MessageBuffer.of(direct(patterned(length))),
                other,
                0);
            receive.await();
            assertThat(Arrays.mismatch(bytesOf(received), patterned(length))).isEqualTo(-1);
          }
          assertThat(job.injected(FaultKind.LOSS).applied()).isPositive();
          assertThat(job.counters().checksumFailures()).isPositive();
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void noRankLeavesABarrierBeforeAllHaveEntered(int size) throws Exception {
    AtomicInteger entered = new AtomicInteger();
    LocalJobs.run(
        size,
        faulty("gm"),
        job -> {
          for (int round = 1; round <= 50; round++) {
            entered.incrementAndGet();
            job.world().barrier();
            assertThat(entered.get()).isGreaterThanOrEqualTo(round * size);
          }
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"gm", "tcp"})
  void heldMessagesAndResendsGoOnWhileTheApplicationIsElsewhere(String transport) throws Exception {
    CountDownLatch received = new CountDownLatch(1);
    LocalJobs.run(
        2,
        faulty(transport),
        job -> {
          for (int i = 0; i < 100; i++) {
            MessageBuffer data = buffer(i == 50 ? 4 << 20 : 8);
            if (job.world().rank() == 0) {
              job.world().isend(data, 1, i);
            } else {
              assertThat(job.world().recv(data, 0, Communicator.ANY_TAG).tag()).isEqualTo(i);
            }
          }
          if (job.world().rank() == 1) {
            received.countDown();
          }
          received.await();
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"gm", "tcp"})
  void threadsShareACommunicatorAndNoWakeUpIsLost(String transport) throws Exception {
    LocalJobs.run(
        2,
        Settings.defaults().with(Setting.TRANSPORT, transport).with(Setting.SPIN, "0"),
        job -> {
          Communicator world = job.world();
          List<Callable<long[]>> players = new ArrayList<>();
          for (int tag = 0; tag < 8; tag++) {
            int ownTag = tag;
            players.add(() -> rally(world, ownTag, 500));
          }
          ExecutorService threads = Executors.newCachedThreadPool();
          for (Future<long[]> ball : threads.invokeAll(players)) {
            assertThat(ball.get()).containsExactly(1000);
          }
          threads.shutdown();
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"gm", "tcp"})
  void anInterruptEndsAWaitAndHarmsNeitherTheOperationNorTheSockets(String transport)
      throws Exception {
    LocalJobs.run(
        2,
        Settings.defaults().with(Setting.TRANSPORT, transport),
        job -> {
          Communicator world = job.world();
          if (world.rank() == 1) {
            world.recv(buffer(1 << 20), 0, 0);
            world.send(buffer(1), 0, 1);
            world.send(buffer(2), 0, 2);
            return;
          }
          Request kept = world.irecv(buffer(9), 1, 1);
          Thread.currentThread().interrupt();
          assertThatThrownBy(kept::await).isInstanceOf(WaitInterruptedException.class);
          assertThatThrownBy(() -> world.recv(buffer(9), 1, 2))
              .isInstanceOf(WaitInterruptedException.class);
          world.send(buffer(1 << 20), 1, 0);

          assertThat(Thread.interrupted()).isTrue();
          assertThat(kept.await().bytes()).isEqualTo(1);
          assertThat(world.recv(buffer(9), 1, 2).bytes()).isEqualTo(2);
        });
  }

  @Test
  void closingWakesAThreadThatWaitsAndEndsTheHelper() throws Exception {
    Set<Thread> earlier = Thread.getAllStackTraces().keySet();
    Job job = Job.local(1, Settings.defaults()).get(0);
    Request receive = job.world().irecv(buffer(1), 0, 0);
    CompletableFuture<Status> waiting =
        CompletableFuture.supplyAsync(receive::await, task -> new Thread(task).start());
    assertThatThrownBy(() -> receive.await(Duration.ofMillis(20)))
        .isInstanceOf(WaitTimeoutException.class);

    job.close();
    job.close();

    assertThat(catchThrowable(waiting::join)).hasCauseInstanceOf(CancellationException.class);
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> !earlier.contains(thread) && thread.getName().startsWith("drpml-"));
  }

  @Test
  void anErrorInAPassFailsWhatIsPendingInsteadOfHangingIt() {
    UnaryOperator<Transport> broken =
        inner ->
            new ForwardingTransport(inner) {
              @Override
              public boolean trySend(
                  long nowNanos,
                  int peer,
                  Priority priority,
                  ByteBuffer header,
                  ByteBuffer payload) {
                throw new IllegalStateException("planted");
              }
            };

    assertThatThrownBy(
            () -> LocalJobs.run(2, Settings.defaults(), broken, job -> job.world().barrier()))
        .hasRootCauseMessage("planted")
        .hasMessageContaining("has stopped after an internal error");
  }

  private static long[] rally(Communicator world, int tag, int rounds) {
    long[] ball = {0};
    for (int i = 0; i < 2 * rounds; i++) {
      if (i % 2 == world.rank()) {
        ball[0]++;
        world.send(MessageBuffer.of(ball), 1 - world.rank(), tag);
      } else {
        world.recv(MessageBuffer.of(ball), 1 - world.rank(), tag);
      }
    }
    return ball;
  }
}
