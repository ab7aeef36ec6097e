package mpi.programs;

import static mpi.OnRanks.assertError;
import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.faultinject.program.Outcome;
import io.drpml.faultinject.program.SimulatedJob;
import io.drpml.faultinject.sim.Simulation;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.OnRanks;
import org.junit.jupiter.api.Test;

class SimulatedProgramTest {
  /** Aborts with the order in which the messages came, as a number. */
  public static final class Race {
    public static void main(String[] args) {
      MPI.Init(args);
      if (MPI.COMM_WORLD.getRank() == 0) {
        int order = 0;
        for (int i = 0; i < 3; i++) {
          order = 4 * order + MPI.COMM_WORLD.recv(null, 0, MPI.INT, MPI.ANY_SOURCE, 0).getSource();
        }
        MPI.COMM_WORLD.abort(order);
      }
      MPI.COMM_WORLD.send(null, 0, MPI.INT, 0, 0);
      MPI.Finalize();
    }
  }

  public static final class Deadlock {
    public static void main(String[] args) {
      MPI.Init(args);
      switch (MPI.COMM_WORLD.getRank()) {
        case 0 -> MPI.COMM_WORLD.recv(null, 0, MPI.INT, 1, 7);
        case 1 -> MPI.COMM_WORLD.barrier();
        default -> MPI.Finalize();
      }
    }
  }

  public static final class Lifetime {
    public static void main(String[] args) {
      assertError(MPI.ERR_OTHER, "MPI.Init has not been called", MPI.COMM_WORLD::getRank);
      assertThat(MPI.InitThread(args, MPI.THREAD_FUNNELED)).isEqualTo(MPI.queryThread());
      assertThat(MPI.isThreadMain()).isTrue();

      while (MPI.wtime() < 120) {
        assertThat(MPI.isFinalized()).isFalse();
      }
      MPI.Finalize();
      assertThat(MPI.isInitialized() && MPI.isFinalized()).isTrue();
      assertError(MPI.ERR_OTHER, "MPI.Finalize has been called", MPI.COMM_WORLD::getRank);
    }
  }

  @Test
  void theSeedDecidesAWildcardRace() throws Exception {
    Set<Integer> orders = new HashSet<>();
    for (int seed = 1; seed <= 6; seed++) {
      int order = race(seed);
      assertThat(race(seed)).isEqualTo(order).isPositive();
      orders.add(order);
    }
    assertThat(orders).hasSizeGreaterThan(1);
  }

  @Test
  void aDeadlockNamesEachRanksLineInTheProgram() throws Exception {
    Outcome outcome = OnRanks.run(new SimulatedJob(Simulation.ofRanks(3)), Deadlock.class);

    assertThat(outcome.ending()).isEqualTo(Outcome.Ending.DEADLOCKED);
    assertThat(outcome.report())
        .contains("the receive from rank 1 with tag 7", "from rank 0 in a collective");
    assertThat(
            outcome
                .report()
                .lines()
                .skip(1)
                .map(line -> line.replaceAll(".*\\((.*:\\d+)\\).*", "$1")))
        .hasSize(3)
        .doesNotHaveDuplicates()
        .allMatch(site -> site.startsWith("SimulatedProgramTest.java:"));
  }

  @Test
  void callsWorkOnlyBetweenInitAndFinalizeAndTimeIsVirtual() throws Exception {
    Outcome outcome = OnRanks.run(new SimulatedJob(Simulation.ofRanks(1)), Lifetime.class);

    outcome.assertSucceeded();
    assertThat(outcome.time()).isBetween(Duration.ofSeconds(120), Duration.ofSeconds(121));
  }

  @Test
  void everyMethodCanBeCalledByReflectionAsOtherLanguagesDo() {
    assertThat(Stream.of(MPI.class.getMethods(), Intracomm.class.getMethods()).flatMap(Stream::of))
        .allMatch(method -> Modifier.isPublic(method.getDeclaringClass().getModifiers()));
  }

  private static int race(int seed) throws Exception {
    return OnRanks.run(new SimulatedJob(Simulation.ofRanks(4).seed(seed)), Race.class)
        .abortStatus();
  }
}
