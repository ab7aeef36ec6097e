package io.drpml;

import static io.drpml.Communicator.ANY_TAG;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Looks for lost wake-ups and mishandled interrupts, which show as a hang or a wrong count. */
class ThreadStressTest {
  private static final int MESSAGES = 3000;
  private static final int STOP = MESSAGES;

  @ParameterizedTest
  @CsvSource({
    "gm, assisted",
    "gm, manual",
    "gm, dedicated",
    "tcp, assisted",
    "tcp, manual",
    "tcp, dedicated"
  })
  void eachMessageGoesToOneOfManyThreadsThatAreInterruptedAllTheTime(
      String transport, String progress) throws Exception {
    int threads = 6;
    AtomicIntegerArray receipts = new AtomicIntegerArray(MESSAGES);
    AtomicInteger interruptions = new AtomicInteger();
    Settings settings =
        Settings.defaults()
            .with(Setting.TRANSPORT, transport)
            .with(Setting.PROGRESS, progress)
            .with(Setting.FAULTS, "loss 2%")
            .with(Setting.EAGER_LIMIT, "1KiB");

    LocalJobs.run(
        2,
        settings,
        job -> {
          Communicator world = job.world();
          AtomicInteger next = new AtomicInteger();
          runInterrupted(
              threads,
              way -> {
                if (world.rank() == 0) {
                  send(world, next);
                } else {
                  receive(world, way, receipts, interruptions);
                }
              });
          for (int i = 0; i < threads && world.rank() == 0; i++) {
            world.ssend(MessageBuffer.empty(), 1, STOP);
          }
        });

    assertThat(IntStream.range(0, MESSAGES).map(receipts::get)).containsOnly(1);
    assertThat(interruptions.get()).isPositive();
  }

  /** On JDK 21 and later these are virtual threads. */
  @ParameterizedTest
  @ValueSource(strings = {"gm", "tcp"})
  void hundredsOfThreadsWaitAtOnceAndEachIsWokenByItsOwnMessage(String transport) throws Exception {
    LocalJobs.run(
        2,
        Settings.defaults().with(Setting.TRANSPORT, transport),
        job -> {
          Communicator world = job.world();
          ExecutorService threads =
              Runtime.version().feature() < 21
                  ? Executors.newCachedThreadPool()
                  : (ExecutorService)
                      Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
          List<Callable<Boolean>> tasks = new ArrayList<>();
          for (int i = 0; i < 300; i++) {
            int tag = world.rank() == 0 ? i : 299 - i;
            tasks.add(
                () -> {
                  int[] heard = new int[1];
                  world.sendRecv(
                      MessageBuffer.of(new int[] {tag}),
                      1 - world.rank(),
                      tag,
                      MessageBuffer.of(heard),
                      1 - world.rank(),
                      tag);
                  return heard[0] == tag;
                });
          }
          for (Future<Boolean> right : threads.invokeAll(tasks)) {
            assertThat(right.get()).isTrue();
          }
          threads.shutdown();
        });
  }

  private static void send(Communicator world, AtomicInteger next) {
    for (int tag = next.getAndIncrement(); tag < MESSAGES; tag = next.getAndIncrement()) {
      int[] data = new int[tag % 500 + 1];
      Arrays.fill(data, tag);
      world.send(
          MessageBuffer.of(data), 1, tag, tag % 2 == 0 ? SendMode.STANDARD : SendMode.SYNCHRONOUS);
    }
  }

  private static void receive(
      Communicator world, int way, AtomicIntegerArray receipts, AtomicInteger interruptions) {
    int[] data = new int[500];
    MessageBuffer into = MessageBuffer.of(data);
    Request pending = null;
    while (true) {
      try {
        pending = way % 3 == 2 && pending == null ? world.irecv(into, 0, ANY_TAG) : pending;
        Status status =
            switch (way % 3) {
              case 0 -> world.recv(into, 0, ANY_TAG);
              case 1 -> world.mprobe(0, ANY_TAG).recv(into);
              default -> pending.await();
            };
        pending = null;
        if (status.tag() == STOP) {
          return;
        }
        assertThat(data[status.tag() % 500]).isEqualTo(status.tag());
        receipts.incrementAndGet(status.tag());
      } catch (WaitInterruptedException e) {
        assertThat(Thread.interrupted()).isTrue();
        interruptions.incrementAndGet();
      }
    }
  }

  private static void runInterrupted(int count, IntConsumer work) throws Exception {
    List<java.util.concurrent.FutureTask<Boolean>> tasks =
        IntStream.range(0, count)
            .mapToObj(i -> new java.util.concurrent.FutureTask<>(() -> work.accept(i), true))
            .toList();
    List<Thread> threads = tasks.stream().map(Thread::new).toList();
    threads.forEach(Thread::start);
    for (int i = 0; threads.stream().anyMatch(Thread::isAlive); i++) {
      // Half are left in peace, or an interrupt would make up for a lost wake-up.
      threads.get(i % (count / 2)).interrupt();
      LockSupport.parkNanos(200_000);
    }
    for (Future<Boolean> task : tasks) {
      task.get();
    }
  }
}
