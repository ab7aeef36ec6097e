package io.drpml.faultinject.scenario;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.drpml.faultinject.program.Main;
import io.drpml.faultinject.program.Outcome;
import io.drpml.faultinject.program.SimulatedJob;
import io.drpml.faultinject.sim.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a scenario puts to the test: drpml's own promises about its messages, or a program. */
public final class Subject {
  public static final Subject MESSAGES = new Subject(null);

  /** Far beyond every time-out, so only ranks that poll for ever get here. */
  private static final Duration TIME_LIMIT = Duration.ofMinutes(5);

  private final @Nullable Main main;

  private Subject(@Nullable Main main) {
    this.main = main;
  }

  /** A program fails by throwing, aborting, or never ending. */
  public static Subject of(Main main) {
    return new Subject(main);
  }

  public boolean isProgram() {
    return main != null;
  }

  public Trial run(Scenario scenario) {
    return run(scenario, Chaos.NONE);
  }

  /** The trial's scenario has all the faults that struck, and so repeats it with no chaos. */
  public Trial run(Scenario scenario, Chaos chaos) {
    checkArgument(
        main == null || scenario.sends().isEmpty(),
        "The scenario has messages of its own, and so takes no program");
    checkArgument(
        main != null || !scenario.sends().isEmpty(),
        "The scenario sends no messages, so it needs its program");
    SimulatedJob job = main == null ? null : new SimulatedJob(scenario.builder());
    Simulation sim = job == null ? scenario.builder().build() : job.simulation();
    Trace trace = new Trace();
    Saboteur saboteur = new Saboteur(sim, scenario.faults(), chaos, trace);
    List<String> violations = new ArrayList<>();
    try {
      if (job == null) {
        new Exchange(sim, scenario.sends(), saboteur, trace, violations).run();
      } else {
        Outcome outcome =
            job.timeLimit(
                    scenario.faults().stream().map(Fault::time).reduce(TIME_LIMIT, Duration::plus))
                .runMain(requireNonNull(main));
        if (!outcome.succeeded()) {
          violations.add(outcome.report());
        }
      }
    } catch (RuntimeException e) {
      violations.add(
          "The engine threw "
              + e
              + Arrays.stream(e.getStackTrace())
                  .filter(frame -> frame.getClassName().startsWith("io.drpml."))
                  .findFirst()
                  .map(frame -> " at " + frame)
                  .orElse(""));
    }
    return new Trial(
        scenario.withFaults(saboteur.applied()),
        violations,
        trace,
        sim.digest(),
        Coverage.of(sim, trace));
  }
}
