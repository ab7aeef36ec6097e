package io.drpml.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.Counter;
import io.drpml.Request;
import io.drpml.Setting;
import io.drpml.TestData;
import io.drpml.faultinject.FaultKind;
import io.drpml.faultinject.sim.Effect;
import io.drpml.faultinject.sim.SimLink;
import io.drpml.faultinject.sim.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;

class DeliveryPropertiesTest {
  private static final Duration FAULTY_TIME = Duration.ofMillis(20);

  /** Befalls the frames of a link that come after so many others. */
  record Fault(int source, int destination, int after, int frames, Effect effect) {
    void plant(Simulation sim, int ranks) {
      SimLink link = sim.link(source % ranks, destination % ranks);
      link.always(
          effect, frame -> link.frames().size() > after && link.frames().size() <= after + frames);
    }
  }

  record Tuning(
      int fragmentBytes,
      int eagerLimit,
      int creditBytes,
      int creditEnvelopes,
      long counterStart,
      boolean networkOrder) {
    Simulation.Builder simulate(Workload workload) {
      return Simulation.ofRanks(workload.ranks())
          .fragmentBytes(fragmentBytes)
          .set(Setting.EAGER_LIMIT, eagerLimit)
          .set(Setting.CREDIT_BYTES, creditBytes)
          .set(Setting.CREDIT_ENVELOPES, creditEnvelopes)
          .set(Setting.COUNTER_START, counterStart)
          .setOnRank(0, Setting.NETWORK_ORDER, networkOrder);
    }
  }

  @Property(tries = 400, seed = "1")
  void everyMessageArrivesOnceIntactAndInOrderUnderScriptedFaults(
      @ForAll("workloads") Workload workload,
      @ForAll("tunings") Tuning tuning,
      @ForAll("faults") List<Fault> faults) {
    Simulation sim = tuning.simulate(workload).build();
    faults.forEach(fault -> fault.plant(sim, workload.ranks()));

    assertDelivered(workload, sim);

    int applied =
        faults.stream()
            .mapToInt(
                fault ->
                    sim.link(
                            fault.source() % workload.ranks(),
                            fault.destination() % workload.ranks())
                        .faultsApplied())
            .sum();
    Statistics.collect(applied > 0);
    Statistics.coverage(runs -> runs.check(true).percentage(share -> share > 50));
  }

  @Property(tries = 400, seed = "2")
  void everyMessageArrivesOnceIntactAndInOrderUnderAFaultPlan(
      @ForAll("workloads") Workload workload,
      @ForAll("tunings") Tuning tuning,
      @ForAll("plans") String plan,
      @ForAll long seed) {
    Simulation sim = tuning.simulate(workload).faults(plan).seed(seed).build();

    assertDelivered(workload, sim);

    Statistics.collect(
        sim.injected(FaultKind.LOSS).applied() > 0
            && sim.injected(FaultKind.CORRUPT).applied() > 0);
    Statistics.coverage(runs -> runs.check(true).percentage(share -> share > 40));
  }

  @Property(tries = 100, seed = "3")
  void everyRankClosesCleanlyThoughTheFaultsNeverEnd(
      @ForAll("workloads") Workload workload, @ForAll long seed) {
    Simulation sim =
        Simulation.ofRanks(workload.ranks())
            .faults("loss 20% corrupt 10% reorder 30% duplicate 10%")
            .seed(seed)
            .build();
    List<Request> receives = new ArrayList<>();
    for (Workload.Message message : workload.messages()) {
      int source = message.source() % workload.ranks();
      int destination = message.destination() % workload.ranks();
      receives.add(sim.world(destination).irecv(TestData.buffer(message.bytes()), source, 0));
      sim.world(source).isend(TestData.buffer(message.bytes()), destination, 0);
    }
    receives.forEach(Request::await);

    IntStream.range(0, workload.ranks()).forEach(sim::close);

    assertThat(deliveredBytes(sim, workload)).isEqualTo(workload.bytes());
    assertThat(sim.now()).isLessThan(Duration.ofSeconds(10));
  }

  @Provide
  Arbitrary<Workload> workloads() {
    return Workload.arbitrary();
  }

  @Provide
  Arbitrary<Tuning> tunings() {
    return Combinators.combine(
            Arbitraries.of(1408, 200, 64),
            Arbitraries.of(65_536, 1000, 0),
            Arbitraries.of(4 << 20, 3000, 0),
            Arbitraries.of(1 << 20, 3, 1),
            Arbitraries.of(0L, (1L << 31) - 5, (1L << 32) - 5),
            Arbitraries.of(false, true))
        .as(Tuning::new);
  }

  @Provide
  Arbitrary<List<Fault>> faults() {
    Arbitrary<Integer> rank = Arbitraries.integers().between(0, 3);
    return Combinators.combine(
            rank,
            rank,
            Arbitraries.integers().between(0, 60),
            Arbitraries.integers().between(1, 10),
            Arbitraries.of(Effect.class))
        .as(Fault::new)
        .list()
        .ofMaxSize(40);
  }

  @Provide
  Arbitrary<String> plans() {
    Arbitrary<Integer> percent = Arbitraries.of(5, 10, 20, 35, 50, 0);
    return Combinators.combine(percent, percent, percent, percent, Arbitraries.of(0, 10, 500))
        .as(
            (loss, corrupt, reorder, duplicate, micros) ->
                "loss %d%% corrupt %d%% reorder %d%% duplicate %d%% delay %dus %dus"
                    .formatted(loss, corrupt, reorder, duplicate, micros, micros / 2));
  }

  private static void assertDelivered(Workload workload, Simulation sim) {
    assertThat(workload.runThenHeal(sim, FAULTY_TIME)).isEmpty();
    sim.assertNothingRetained();
    assertThat(deliveredBytes(sim, workload)).isEqualTo(workload.bytes());
  }

  private static long deliveredBytes(Simulation sim, Workload workload) {
    return IntStream.range(0, workload.ranks())
        .mapToLong(rank -> sim.counters(rank).get(Counter.BYTES_DELIVERED))
        .sum();
  }
}
