package io.drpml.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.Counter;
import io.drpml.MessageBuffer;
import io.drpml.TestData;
import io.drpml.faultinject.FaultKind;
import io.drpml.faultinject.jqwik.SaveScenario;
import io.drpml.faultinject.jqwik.Scenarios;
import io.drpml.faultinject.program.SimulatedJob;
import io.drpml.faultinject.scenario.Chaos;
import io.drpml.faultinject.scenario.Fault;
import io.drpml.faultinject.scenario.Scenario;
import io.drpml.faultinject.scenario.Send;
import io.drpml.faultinject.scenario.Trial;
import io.drpml.faultinject.sim.Simulation;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;

class DeliveryPropertiesTest {
  private static final int RANKS = 3;

  @Property(tries = 300, seed = "1")
  @SaveScenario
  void everyPromiseHoldsInDrawnScenarios(@ForAll("scenarios") Scenario scenario) {
    Trial trial = scenario.run();

    trial.assertPassed();
    assertThat(trial.scenario().faults()).isEqualTo(scenario.faults());
    Statistics.collect(!scenario.faults().isEmpty());
    Statistics.coverage(runs -> runs.check(true).percentage(share -> share > 70));
  }

  @Property(tries = 200, seed = "2")
  void everyPromiseHoldsWhereverFaultsAreAimed(
      @ForAll("workloads") List<Send> sends,
      @ForAll("settings") Map<String, String> settings,
      @ForAll("faults") List<Fault> faults) {
    Trial trial =
        Scenario.ofRanks(RANKS).withSends(sends).withSettings(settings).withFaults(faults).run();

    trial.assertPassed();
    Statistics.collect(!trial.scenario().faults().isEmpty());
    Statistics.coverage(runs -> runs.check(true).percentage(share -> share > 40));
  }

  @Property(tries = 200, seed = "3")
  void everyMessageArrivesAndEveryRankClosesThoughTheFaultsNeverEnd(
      @ForAll("workloads") List<Send> sends, @ForAll("plans") String plan, @ForAll long seed) {
    SimulatedJob job = new SimulatedJob(Simulation.ofRanks(RANKS).faults(plan).seed(seed));

    job.run(
            world -> {
              sends.stream()
                  .filter(send -> send.source() == world.rank())
                  .forEach(
                      send ->
                          world.isend(
                              MessageBuffer.of(TestData.patterned(send.bytes())),
                              send.destination(),
                              0));
              sends.stream()
                  .filter(send -> send.destination() == world.rank())
                  .forEach(
                      send -> {
                        byte[] received = new byte[send.bytes()];
                        assertThat(world.recv(MessageBuffer.of(received), send.source(), 0).bytes())
                            .isEqualTo(send.bytes());
                        assertThat(received).isEqualTo(TestData.patterned(send.bytes()));
                      });
            })
        .assertSucceeded();

    Simulation sim = job.simulation();
    assertThat(
            IntStream.range(0, RANKS)
                .mapToLong(rank -> sim.counters(rank).get(Counter.BYTES_DELIVERED))
                .sum())
        .isEqualTo(sends.stream().mapToLong(Send::bytes).sum());
    Statistics.collect(
        sim.injected(FaultKind.LOSS).applied() > 0
            && sim.injected(FaultKind.CORRUPT).applied() > 0);
    Statistics.coverage(runs -> runs.check(true).percentage(share -> share > 40));
  }

  @Provide
  Arbitrary<Scenario> scenarios() {
    return Scenarios.ofMessages();
  }

  @Provide
  Arbitrary<List<Send>> workloads() {
    return Scenarios.workloads(RANKS);
  }

  @Provide
  Arbitrary<Map<String, String>> settings() {
    return Scenarios.settings();
  }

  @Provide
  Arbitrary<List<Fault>> faults() {
    return Scenarios.faults(RANKS, Chaos.HIDDEN);
  }

  @Provide
  Arbitrary<String> plans() {
    return Scenarios.plans();
  }
}
