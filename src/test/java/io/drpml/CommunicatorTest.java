package io.drpml;

import static io.drpml.Communicator.ANY_SOURCE;
import static io.drpml.LocalJobs.faulty;
import static io.drpml.TestData.buffer;
import static io.drpml.TestData.patterned;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.faultinject.FaultKind;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What needs every rank to call at once, on real sockets under faults. */
class CommunicatorTest {

  @ParameterizedTest
  @ValueSource(strings = {"gm", "tcp"})
  void aSplitOrdersRanksByKeyAndItsPartsCanBeSplitAgain(String transport) throws Exception {
    LocalJobs.run(
        6,
        faulty(transport),
        job -> {
          int own = job.world().rank();
          Optional<Communicator> half =
              job.world().split(own == 5 ? Communicator.NO_COLOR : own % 2, -own);
          assertThat(half.isEmpty()).isEqualTo(own == 5);
          if (half.isPresent()) {
            Communicator part = half.get().duplicate().split(7, 0).orElseThrow();
            List<Integer> members = own % 2 == 0 ? List.of(4, 2, 0) : List.of(3, 1);
            assertThat(part.size()).isEqualTo(members.size());
            assertThat(members.get(part.rank())).isEqualTo(own);

            int[] heard = new int[1];
            Status status =
                part.sendRecv(
                    MessageBuffer.of(new int[] {own}),
                    (part.rank() + 1) % part.size(),
                    0,
                    MessageBuffer.of(heard),
                    ANY_SOURCE,
                    0);
            assertThat(status.source()).isEqualTo((part.rank() + part.size() - 1) % part.size());
            assertThat(heard).containsExactly(members.get(status.source()));
            part.barrier();
            part.free();
          }
        });
  }

  @ParameterizedTest
  @CsvSource({
    "gm, assisted",
    "gm, manual",
    "gm, dedicated",
    "tcp, assisted",
    "tcp, manual",
    "tcp, dedicated"
  })
  void everyModeAndLayoutWorksUnderEveryKindOfProgress(String transport, String progress)
      throws Exception {
    LocalJobs.run(
        2,
        faulty(transport).with(Setting.PROGRESS, progress),
        job -> {
          Communicator world = job.world();
          int other = 1 - world.rank();
          world.attachBuffer(8 << 20);
          for (SendMode mode : SendMode.values()) {
            for (int length : new int[] {0, 100, 3 << 20}) {
              byte[] spread = patterned(2 * length);
              byte[] received = new byte[length];
              PersistentRequest receive = world.recvInit(MessageBuffer.of(received), other, 0);
              receive.start();
              world.barrier();
              world.send(
                  MessageBuffer.of(spread).withLayout(Layout.vector(length, 1, 2, Layout.BYTE)),
                  other,
                  0,
                  mode);
              receive.await();
              world.flush();
              assertThat(IntStream.range(0, length).allMatch(i -> received[i] == spread[2 * i]))
                  .isTrue();
            }
          }
          assertThat(world.detachBuffer()).isEqualTo(8 << 20);
          assertThat(job.injected(FaultKind.LOSS).applied()).isPositive();
        });
  }

  @Test
  void aWildcardReceiveInAPartNoticesThatItsMembersAreGoneThoughAnOutsiderKeepsTalking()
      throws Exception {
    LocalJobs.run(
        3,
        Settings.defaults().with(Setting.PEER_TIMEOUT, "4s"),
        job -> {
          Communicator world = job.world();
          Communicator part = world.split(world.rank() == 1 ? 1 : 0, 0).orElseThrow();
          if (world.rank() == 0) {
            assertThatThrownBy(() -> part.recv(buffer(1), ANY_SOURCE, 0))
                .hasMessageContaining("all others have closed");

            world.send(buffer(1), 1, 0);
          } else if (world.rank() == 1) {
            assertThatThrownBy(() -> part.irecv(buffer(1), 0, 0).await(Duration.ZERO))
                .hasMessageContaining("from rank 0 (1 in the job)");
            world.recv(buffer(1), 0, 0);
          }
        });
  }

  @Test
  void callbacksThatWaitDoNotHoldUpTheOneThatTheyWaitFor() throws Exception {
    int blocked = Runtime.getRuntime().availableProcessors() + 4;
    LocalJobs.run(
        1,
        Settings.defaults(),
        job -> {
          Communicator world = job.world();
          List<CompletableFuture<Status>> waiting =
              Stream.generate(
                      () ->
                          world
                              .irecv(buffer(1), 0, 0)
                              .toFuture()
                              .thenApply(first -> world.recv(buffer(1), 0, 2)))
                  .limit(blocked)
                  .toList();
          var unused =
              world
                  .irecv(buffer(1), 0, 1)
                  .toFuture()
                  .thenRun(() -> waiting.forEach(each -> world.send(buffer(1), 0, 2)));

          waiting.forEach(each -> world.send(buffer(1), 0, 0));
          world.send(buffer(1), 0, 1);

          assertThat(waiting).allMatch(each -> each.join().tag() == 2);
        });
  }

  @Test
  void aFailureThatAFutureHasThrownIsNotThrownAgainByTheClose() throws Exception {
    LocalJobs.run(
        2,
        Settings.defaults(),
        job -> {
          for (int i = 0; i < 50; i++) {
            Communicator doomed = job.world().duplicate();
            if (doomed.rank() == 0) {
              assertThatThrownBy(doomed.issend(buffer(1), 1, 0).toFuture()::join)
                  .hasMessageContaining("freed the communicator");
            } else {
              doomed.probe(0, 0);
              doomed.free();
            }
          }
          job.world().barrier();
        });
  }

  @Test
  void aWaitOnAFutureTimesOutAndALaterOneGetsTheMessage() throws Exception {
    try (Job job = Job.local(1, Settings.defaults()).get(0)) {
      CompletableFuture<Status> future = job.world().irecv(buffer(1), 0, 7).toFuture();
      assertThatThrownBy(() -> future.get(1, TimeUnit.MILLISECONDS))
          .isInstanceOf(TimeoutException.class);

      job.world().send(buffer(1), 0, 7);

      assertThat(future.get()).isEqualTo(new Status(0, 7, 1));
    }
  }

  @Test
  void reductionsThatOverlapInTimeShareNoMemory() throws Exception {
    try (Job job = Job.local(1, Settings.defaults()).get(0)) {
      IntStream.range(0, 20_000)
          .parallel()
          .forEach(
              value -> {
                int[] sum = new int[1];
                job.world()
                    .allReduce(
                        MessageBuffer.of(new int[] {value}),
                        MessageBuffer.of(sum),
                        Operator.SUM.on(Primitive.INT));
                assertThat(sum[0]).isEqualTo(value);
              });
    }
  }

  @Test
  void underManualProgressNothingHappensBetweenCalls() {
    List<Job> jobs = Job.local(2, Settings.defaults().with(Setting.PROGRESS, "manual"));
    Communicator sender = jobs.get(0).world();
    Request receive = jobs.get(1).world().irecv(buffer(8), 0, 0);
    Request send = sender.issend(buffer(8), 1, 0);

    assertThatThrownBy(() -> send.await(Duration.ofMillis(50)))
        .isInstanceOf(WaitTimeoutException.class);
    while (!send.test()) {
      jobs.get(1).world().progress();
    }

    assertThat(receive.await().bytes()).isEqualTo(8);
    CompletableFuture<Void> closing =
        CompletableFuture.runAsync(jobs.get(1)::close, task -> new Thread(task).start());
    jobs.get(0).close();
    closing.join();
  }

  @ParameterizedTest
  @ValueSource(strings = {"assisted", "dedicated"})
  void aFuturesCallbackMayCallBackIn(String progress) throws Exception {
    LocalJobs.run(
        2,
        faulty("gm").with(Setting.PROGRESS, progress),
        job -> {
          Communicator world = job.world();
          if (world.rank() == 0) {
            world.ssend(buffer(1), 1, 0);
            world.ssend(buffer(1 << 20), 1, 1);
          } else {
            CompletableFuture<Status> second =
                world
                    .irecv(buffer(1), 0, 0)
                    .toFuture()
                    .thenApply(first -> world.recv(buffer(1 << 20), 0, 1));
            assertThat(second.get().bytes()).isEqualTo(1 << 20);
          }
        });
  }
}
