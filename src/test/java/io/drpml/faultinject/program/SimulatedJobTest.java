package io.drpml.faultinject.program;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.Communicator;
import io.drpml.Job;
import io.drpml.MessageBuffer;
import io.drpml.PeerFailedException;
import io.drpml.Request;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.WaitTimeoutException;
import io.drpml.faultinject.FaultKind;
import io.drpml.faultinject.program.Outcome.Ending;
import io.drpml.faultinject.sim.Network;
import io.drpml.faultinject.sim.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SimulatedJobTest {
  private static final RankProgram WAIT_FOR_NEXT =
      world -> world.recv(MessageBuffer.empty(), (world.rank() + 1) % world.size(), 7);

  @Test
  void aBlockingProgramGetsItsAnswerOnAFaultyNetwork() {
    SimulatedJob job =
        new SimulatedJob(Simulation.ofRanks(5).faults("loss 20% corrupt 10%").seed(7));

    Outcome outcome =
        job.run(
            world -> {
              int[] token = {world.rank()};
              int[] received = new int[1];
              world.sendRecv(
                  MessageBuffer.of(token),
                  (world.rank() + 1) % 5,
                  0,
                  MessageBuffer.of(received),
                  (world.rank() + 4) % 5,
                  0);
              assertThat(received).containsExactly((world.rank() + 4) % 5);
              assertThat(world.split(world.rank() % 2, 0).orElseThrow().size())
                  .isEqualTo(3 - world.rank() % 2);
            });

    outcome.assertSucceeded();
    assertThat(job.simulation().injected(FaultKind.LOSS).applied()).isPositive();
  }

  @Test
  void theSeedDecidesWildcardRacesAndRepeatsThem() {
    assertThat(race(1)).isEqualTo(race(1));
    assertThat(LongStream.range(0, 40).mapToObj(seed -> race(seed).subList(0, 3)).distinct())
        .hasSize(6);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "loss 10%"})
  void aDeadlockNamesEveryWaitAndItsPlaceInTheProgram(String plan) {
    Outcome outcome = new SimulatedJob(Simulation.ofRanks(3).faults(plan)).run(WAIT_FOR_NEXT);

    assertThat(outcome.ending()).isEqualTo(Ending.DEADLOCKED);
    assertThat(outcome.time()).isLessThan(Duration.ofMillis(1));
    assertThat(outcome.report().lines().skip(1))
        .hasSize(3)
        .allMatch(
            line ->
                line.matches(
                    "  rank \\d \\(SimulatedJobTest.java:\\d+\\) waits for .*rank \\d.*7.*"));
  }

  @Test
  void resendsThatGetNowhereAreAStallIfNoTimeoutEndsThem() {
    Outcome outcome =
        new SimulatedJob(
                Simulation.ofRanks(2)
                    .faults("match: loss 100%")
                    .set(Setting.PEER_TIMEOUT, "72h")
                    .network(Network.parse("latency 200ms")))
            .run(Communicator::barrier);

    assertThat(outcome.ending()).isEqualTo(Ending.STALLED);
    assertThat(outcome.report()).startsWith("No progress");
  }

  @Test
  void aLongPartitionIsNoDeadlock() {
    Outcome outcome =
        new SimulatedJob(Simulation.ofRanks(2).faults("partition for 20s"))
            .run(Communicator::barrier);

    outcome.assertSucceeded();
    assertThat(outcome.time()).isGreaterThan(Duration.ofSeconds(20));
  }

  @Test
  void pollingAndWatchingTheClockLetTimePass() {
    new SimulatedJob(Simulation.ofRanks(2))
        .runMain(
            () -> {
              try (Job job = Job.join()) {
                Communicator world = job.world();
                if (world.rank() == 0) {
                  while (job.now().toMillis() < 50) {}
                  world.send(MessageBuffer.empty(), 1, 0);
                  Request reply = world.irecv(MessageBuffer.empty(), 1, 0);
                  while (!reply.test()) {}
                } else {
                  while (world.iprobe(0, 0).isEmpty()) {}
                  assertThat(job.now().toMillis()).isBetween(50L, 53L);
                  world.send(MessageBuffer.empty(), 0, 0);
                }
              }
            })
        .assertSucceeded();
  }

  @Test
  void aTimeLimitEndsRanksThatPollForEver() {
    Outcome outcome =
        new SimulatedJob(Simulation.ofRanks(1))
            .timeLimit(Duration.ofSeconds(1))
            .run(
                world -> {
                  while (world.iprobe(0, 0).isEmpty()) {}
                });

    assertThat(outcome.report()).contains("not over after 1s", "polls");
  }

  @Test
  void aTimedWaitEndsInVirtualTime() {
    Outcome outcome =
        new SimulatedJob(Simulation.ofRanks(1))
            .run(world -> world.irecv(MessageBuffer.empty(), 0, 0).await(Duration.ofMinutes(10)));

    assertThat(outcome.thrown().get(0)).isInstanceOf(WaitTimeoutException.class);
    assertThat(outcome.time().toMinutes()).isEqualTo(10);
  }

  @Test
  void theExceptionThatCausedTheOthersComesFirst() {
    Outcome outcome =
        new SimulatedJob(Simulation.ofRanks(3))
            .run(
                world -> {
                  world.barrier();
                  if (world.rank() == 2) {
                    throw new ArithmeticException("mine");
                  }
                  world.barrier();
                });

    assertThat(outcome.ending()).isEqualTo(Ending.THREW);
    assertThat(outcome.thrown().keySet()).startsWith(2).hasSize(3);
    assertThatThrownBy(outcome::assertSucceeded)
        .hasMessageStartingWith("Rank 2 threw")
        .hasRootCauseMessage("mine");
  }

  @Test
  void anAbortEndsAllRanksAndTheirThreads() {
    List<Thread> threads = new ArrayList<>();

    Outcome outcome =
        new SimulatedJob(Simulation.ofRanks(3))
            .runMain(
                () -> {
                  threads.add(Thread.currentThread());
                  try (Job job = Job.join()) {
                    job.world().barrier();
                    if (job.world().rank() == 1) {
                      job.abort(42);
                    }
                    WAIT_FOR_NEXT.run(job.world());
                  }
                });

    assertThat(outcome.abortStatus()).isEqualTo(42);
    assertThat(threads).hasSize(3).noneMatch(Thread::isAlive);
  }

  @Test
  void survivorsLearnOfACrash() {
    SimulatedJob job = new SimulatedJob(Simulation.ofRanks(2));
    job.simulation().schedule(1_000_000, () -> job.simulation().crash(1));

    Outcome outcome = job.run(WAIT_FOR_NEXT);

    assertThat(outcome.thrown()).containsOnlyKeys(0);
    assertThat(outcome.thrown().get(0)).isInstanceOf(PeerFailedException.class);
  }

  @Test
  void aPausedRanksProgramStandsStill() {
    SimulatedJob job = new SimulatedJob(Simulation.ofRanks(1));
    job.simulation().pause(0);
    job.simulation().schedule(10_000_000_000L, () -> job.simulation().resume(0));

    job.run(world -> assertThat(job.simulation().now()).isEqualTo(Duration.ofSeconds(10)))
        .assertSucceeded();
  }

  @Test
  void aCallbackMayWait() {
    new SimulatedJob(Simulation.ofRanks(2))
        .run(
            world -> {
              int other = 1 - world.rank();
              var unused =
                  world
                      .irecv(MessageBuffer.empty(), other, 1)
                      .toFuture()
                      .thenRun(() -> world.ssend(MessageBuffer.empty(), other, 2));
              world.send(MessageBuffer.empty(), other, 1);
              world.recv(MessageBuffer.empty(), other, 2);
              world.barrier();
            })
        .assertSucceeded();
  }

  @Test
  void theRunsSettingsOverrideTheProgramsDefaults() {
    new SimulatedJob(Simulation.ofRanks(1).set(Setting.EAGER_LIMIT, 5))
        .runMain(
            () -> {
              try (Job job =
                  Job.join(
                      Settings.defaults()
                          .with(Setting.EAGER_LIMIT, "9")
                          .with(Setting.CREDIT_BYTES, "9"))) {
                assertThat(job.settings().get(Setting.EAGER_LIMIT)).isEqualTo(5);
                assertThat(job.settings().get(Setting.CREDIT_BYTES)).isEqualTo(9);
              }
            })
        .assertSucceeded();
  }

  @Test
  void blockingOnARequestsFutureIsReportedAndDoesNotHang() {
    Outcome outcome =
        new SimulatedJob(Simulation.ofRanks(1))
            .run(world -> world.irecv(MessageBuffer.empty(), 0, 0).toFuture().join());

    assertThat(outcome.report()).startsWith("Rank 0 blocks on a future");
  }

  @Test
  void anotherThreadIsRefused() {
    Outcome outcome =
        new SimulatedJob(Simulation.ofRanks(1))
            .run(world -> CompletableFuture.runAsync(world::barrier).join());

    assertThat(outcome.report()).contains("uses simulated rank 0, which only its own main thread");
  }

  /** The order in which rank 0 hears from the others, then the run's digest. */
  private static List<Long> race(long seed) {
    List<Long> order = new ArrayList<>();
    SimulatedJob job = new SimulatedJob(Simulation.ofRanks(4).seed(seed));
    job.run(
            world -> {
              if (world.rank() > 0) {
                world.send(MessageBuffer.empty(), 0, 0);
              }
              while (world.rank() == 0 && order.size() < 3) {
                order.add(
                    (long) world.recv(MessageBuffer.empty(), Communicator.ANY_SOURCE, 0).source());
              }
            })
        .assertSucceeded();
    order.add(job.simulation().digest());
    return order;
  }

  @Test
  void aSlowLinkIsNoDeadlock() {
    Outcome outcome =
        new SimulatedJob(Simulation.ofRanks(2).faults("rate 10kbit"))
            .run(
                world -> {
                  MessageBuffer data = MessageBuffer.of(new byte[100_000]);
                  if (world.rank() == 0) {
                    world.send(data, 1, 0);
                  } else {
                    world.recv(data, 0, 0);
                  }
                });

    outcome.assertSucceeded();
    assertThat(outcome.time()).isGreaterThan(Duration.ofSeconds(80));
  }

  @Test
  void aWaitThatTheScriptWillEndIsNoDeadlock() {
    SimulatedJob job = new SimulatedJob(Simulation.ofRanks(2));
    job.simulation().schedule(Duration.ofSeconds(100).toNanos(), () -> job.simulation().crash(0));

    Outcome outcome = job.run(WAIT_FOR_NEXT);

    assertThat(outcome.thrown().get(1)).isInstanceOf(PeerFailedException.class);
  }

  @Test
  void aScriptThatNeverEndsDoesNotHideADeadlock() {
    SimulatedJob job = new SimulatedJob(Simulation.ofRanks(2));
    tickForEver(job.simulation());

    assertThat(job.run(WAIT_FOR_NEXT).ending()).isEqualTo(Ending.DEADLOCKED);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCloseThatCannotEndIsNamedAndHidesNoException(boolean throwing) {
    Outcome outcome =
        new SimulatedJob(Simulation.ofRanks(3))
            .run(
                world -> {
                  if (world.rank() > 0) {
                    world.recv(MessageBuffer.empty(), 3 - world.rank(), 0);
                  }
                  Request unused = world.isend(MessageBuffer.of(new byte[1 << 20]), 1, 5);
                  if (throwing) {
                    throw new ArithmeticException("mine");
                  }
                });

    assertThat(outcome.ending()).isEqualTo(throwing ? Ending.THREW : Ending.DEADLOCKED);
    assertThat(outcome.report())
        .contains(throwing ? "Rank 0 threw java.lang.ArithmeticException" : "rank 0 is closing");
  }

  @Test
  void aLockHeldAcrossAWaitIsReportedAndDoesNotHang() {
    Object lock = new Object();

    Outcome outcome =
        new SimulatedJob(Simulation.ofRanks(2))
            .run(
                world -> {
                  synchronized (lock) {
                    world.barrier();
                  }
                });

    assertThat(outcome.ending()).isEqualTo(Ending.STALLED);
    assertThat(outcome.report()).contains("blocks on a lock that rank");
  }

  @Test
  void anInterruptEndsARunThatIsStuckOutsideTheSimulator() {
    Thread test = Thread.currentThread();

    Outcome outcome =
        new SimulatedJob(Simulation.ofRanks(2))
            .run(
                world -> {
                  test.interrupt();
                  new CountDownLatch(1).await();
                });

    assertThat(Thread.interrupted()).isTrue();
    assertThat(outcome.report()).startsWith("The run was interrupted.");
  }

  private static void tickForEver(Simulation sim) {
    sim.schedule(sim.nowNanos() + 1_000_000_000, () -> tickForEver(sim));
  }

  @Test
  void aReportSaysWhereTheProgramThrew() {
    Exception failure = new Exception("mine");
    failure.setStackTrace(
        new StackTraceElement[] {
          new StackTraceElement("io.drpml.engine.Endpoint", "recv", "Endpoint.java", 1),
          new StackTraceElement("Lease", "main", "Lease.java", 7)
        });

    Outcome outcome =
        new SimulatedJob(Simulation.ofRanks(1))
            .run(
                world -> {
                  throw failure;
                });

    assertThat(outcome.report())
        .isEqualTo("Rank 0 threw java.lang.Exception: mine\n  at Lease.java:7");
  }
}
