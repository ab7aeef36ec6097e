package io.drpml.cli.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drpml.cli.Json;
import io.drpml.cli.launch.Program;
import java.io.BufferedReader;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Hands runs to a {@link Simulator} process. Only a process of its own can be stopped when a
 * program loops for ever, and can exit without taking the sweep with it.
 */
final class SimulatorRunner implements Runner {
  private final Program user;
  private volatile @Nullable Process process;

  SimulatorRunner(Program user) {
    this.user = user;
  }

  @Override
  public Result run(Run run) throws IOException, InterruptedException {
    Process simulator = process;
    if (simulator == null || !simulator.isAlive()) {
      simulator = Jvm.start(user, Simulator.class);
      process = simulator;
    }
    simulator.outputWriter(UTF_8).append(Json.line(run)).append('\n').flush();
    BufferedReader answers = simulator.inputReader(UTF_8);
    for (String line = answers.readLine(); line != null; line = answers.readLine()) {
      if (line.startsWith(Simulator.ANSWER)) {
        return Json.parse(line.substring(Simulator.ANSWER.length()), Result.class);
      }
    }
    return Result.unmeasured(
        RunOutcome.EXITED,
        "The simulator's process ended with status " + simulator.waitFor() + ".");
  }

  @Override
  public void close() {
    Process simulator = process;
    process = null;
    if (simulator != null) {
      simulator.descendants().forEach(ProcessHandle::destroyForcibly);
      simulator.destroyForcibly();
    }
  }
}
