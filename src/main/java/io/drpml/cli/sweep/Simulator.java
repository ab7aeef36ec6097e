package io.drpml.cli.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drpml.Job;
import io.drpml.bootstrap.Daemons;
import io.drpml.cli.Json;
import io.drpml.cli.launch.ExitStatus;
import io.drpml.cli.sim.MainClass;
import io.drpml.faultinject.check.Payloads;
import io.drpml.faultinject.program.Outcome;
import io.drpml.faultinject.program.SimulatedJob;
import io.drpml.faultinject.sim.Simulation;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The process that does simulated runs: it reads one from each line, and answers with its result.
 */
public final class Simulator {
  /** Sets answers apart from whatever the JVM prints. */
  static final String ANSWER = "result ";

  private Simulator() {}

  /** {@code MAIN_CLASS}, which may be empty. */
  public static void main(String[] arguments) throws IOException {
    PrintStream out = Jvm.silence();
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    System.setIn(InputStream.nullInputStream());
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      Run run = Json.parse(line, Run.class);
      Daemons.start(
          "drpml-sweep", () -> out.println("\n" + ANSWER + Json.line(run(run, arguments[0]))));
    }
    // The sweep is gone, however it ended, and a run may still be looping.
    Runtime.getRuntime().halt(ExitStatus.OK);
  }

  static Result run(Run run, String mainClass) {
    try {
      return measure(run, mainClass);
    } catch (IOException | RuntimeException | Error e) {
      return Result.unmeasured(RunOutcome.ERROR, e.toString());
    }
  }

  private static Result measure(Run run, String mainClass) throws IOException {
    Configuration configuration = run.configuration();
    SimulatedJob job =
        new SimulatedJob(
            Simulation.ofRanks(configuration.ranks())
                .settings(run.settings())
                .network(configuration.network()));
    Simulation sim = job.simulation();
    Logbook logbook = Logbook.inMemory(configuration);
    List<Job> joined = new ArrayList<>();
    Job.onJoin(joined::add);
    Outcome outcome;
    if (configuration.workload() == Workload.PROGRAM) {
      try (MainClass program = new MainClass(List.of(), mainClass, configuration.arguments())) {
        outcome = job.runMain(program);
      }
    } else {
      Payloads payloads = new Payloads(run.seed(), configuration.bytes());
      outcome =
          job.run(
              world -> new Exercise(world, configuration, payloads, logbook, sim::nowNanos).run());
    }
    Duration time =
        joined.stream()
            .map(rank -> rank.closedAt().orElse(outcome.time()))
            .max(Comparator.naturalOrder())
            .orElse(outcome.time());
    Tally tally =
        IntStream.range(0, sim.size())
            .mapToObj(rank -> Tally.of(sim.counters(rank), sim.injector(rank)::count, time))
            .reduce(Tally::plus)
            .orElseThrow();
    return Result.of(
        configuration,
        endingOf(outcome),
        outcome.succeeded() ? "" : outcome.report(),
        tally,
        logbook);
  }

  private static RunOutcome endingOf(Outcome outcome) {
    return switch (outcome.ending()) {
      case FINISHED, ABORTED -> outcome.succeeded() ? RunOutcome.OK : RunOutcome.EXITED;
      case THREW -> RunOutcome.of(outcome.thrown().values().iterator().next());
      case DEADLOCKED -> RunOutcome.DEADLOCKED;
      case STALLED -> RunOutcome.STALLED;
    };
  }
}
