package io.drpml;

import static io.drpml.TestData.buffer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With no thread in the background, only the calls themselves move anything. */
class ManualProgressTest {
  private final List<Job> jobs = Job.local(2, Settings.defaults().with(Setting.PROGRESS, "manual"));
  private final Communicator sender = jobs.get(0).world();
  private final Communicator receiver = jobs.get(1).world();

  /** A call that kept its lock would hang these threads. */
  @AfterEach
  void closeFromOtherThreads() {
    jobs.stream()
        .map(job -> CompletableFuture.runAsync(job::close, task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }

  @Test
  void everyWayOfPollingBringsAMessageIn() {
    List<Supplier<BooleanSupplier>> polls =
        List.of(
            () -> post()::test,
            () -> () -> receiver.improbe(0, 0).map(claimed -> claimed.recv(buffer(1))).isPresent(),
            () -> pollingSet(set -> set.testAny().isPresent()),
            () -> pollingSet(set -> !set.testSome().isEmpty()),
            () -> pollingSet(RequestSet::testAll),
            () -> {
              Request receive = post();
              return () -> {
                receiver.progress();
                return receive.hasEnded();
              };
            });

    for (Supplier<BooleanSupplier> poll : polls) {
      BooleanSupplier hasCome = poll.get();
      sender.rsend(buffer(1), 1, 0);
      while (!hasCome.getAsBoolean()) {
        sender.progress();
      }
    }

    assertThat(jobs.get(1).counters().get(Counter.MESSAGES_RECEIVED)).isEqualTo(polls.size());
  }

  @Test
  void aSendLeavesInItsCallAndAWaitSendsTheAckThatItOwes() {
    PersistentRequest receive = receiver.recvInit(buffer(1), 0, 0);
    receive.start();
    sender.irsend(buffer(1), 1, 0);

    receive.await();
    sender.flush();

    assertThat(jobs.get(0).counters().get(Counter.BYTES_DELIVERED)).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aReceiveThatFindsItsMessageAnswersInItsCall(boolean claimed) {
    Request send = sender.issend(buffer(1), 1, 0);
    receiver.probe(0, 0);

    Request receive = claimed ? receiver.mprobe(0, 0).irecv(buffer(1)) : post();

    assertThat(send.await().bytes()).isEqualTo(1);
    assertThat(receive.hasEnded()).isTrue();
  }

  @Test
  void freeingACommunicatorTellsItsSendersInThatCall() {
    Request send = sender.duplicate().issend(buffer(1), 1, 0);
    Communicator doomed = receiver.duplicate();
    doomed.probe(0, 0);

    doomed.free();

    assertThatThrownBy(send::await).hasMessageContaining("freed the communicator");
  }

  @Test
  void anInterruptCancelsTheReceiveOfAnExchange() {
    Thread.currentThread().interrupt();

    assertThatThrownBy(() -> sender.sendRecv(buffer(1), 1, 0, buffer(1), 1, 0))
        .hasMessageStartingWith("Interrupted, and so cancelled: the receive");
    assertThatThrownBy(sender::flush).hasMessageContaining("delivery of what was sent to rank 1");
    assertThatThrownBy(() -> sender.probe(1, 0)).hasMessageContaining("probe for a message");

    assertThat(Thread.interrupted()).isTrue();
    assertThat(receiver.recv(buffer(1), 0, 0).bytes()).isEqualTo(1);
  }

  private Request post() {
    return receiver.irecv(buffer(1), 0, 0);
  }

  private BooleanSupplier pollingSet(Predicate<RequestSet> test) {
    RequestSet set = receiver.requestSet(List.of(post()));
    return () -> test.test(set);
  }
}
