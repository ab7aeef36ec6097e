package io.drpml.cli.sim;

import static java.util.Objects.requireNonNull;

import io.drpml.Settings;
import io.drpml.cli.launch.Complaint;
import io.drpml.cli.launch.ExitStatus;
import io.drpml.faultinject.program.Main;
import io.drpml.faultinject.program.Outcome;
import io.drpml.faultinject.program.SimulatedJob;
import io.drpml.faultinject.sim.Network;
import io.drpml.faultinject.sim.Simulation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code drpml run --transport sim}. The settings come in the environment, as a rank's do. */
public record SingleRun(int ranks, List<String> networks) implements Task {
  @Override
  public int run(@Nullable Main program) {
    Simulation.Builder builder =
        Simulation.ofRanks(ranks).settings(Settings.defaults().withEnvironment(System.getenv()));
    if (!networks.isEmpty()) {
      builder.rails(networks.stream().map(Network::parse).toArray(Network[]::new));
    }
    return report(new SimulatedJob(builder).runMain(requireNonNull(program)));
  }

  /** Says what went wrong, and returns the exit status that real ranks would give. */
  private static int report(Outcome outcome) {
    if (outcome.thrown().isEmpty() && !outcome.succeeded()) {
      System.err.println("drpml: " + outcome.report());
    }
    outcome
        .thrown()
        .forEach((rank, failure) -> System.err.println(Complaint.ofRank(rank, failure)));
    return switch (outcome.ending()) {
      case FINISHED -> ExitStatus.OK;
      case THREW -> ExitStatus.of(outcome.thrown().values().iterator().next());
      case ABORTED -> outcome.abortStatus();
      case DEADLOCKED, STALLED -> ExitStatus.LOST_PEER;
    };
  }
}
