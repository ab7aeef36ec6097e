package io.drpml.cli;

import io.drpml.Settings;
import io.drpml.cli.launch.ExitStatus;
import io.drpml.cli.launch.Launcher;
import io.drpml.cli.launch.Program;
import io.drpml.cli.sim.Task;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Starts the JVM in which the simulator does a task. */
final class SimulatorLaunch {
  private SimulatorLaunch() {}

  /**
   * Returns the task's exit status.
   *
   * @param program a main class or source file, and its arguments; or nothing
   */
  static int run(
      Task task, Settings settings, List<String> jvmOptions, String classPath, List<String> program)
      throws IOException, InterruptedException {
    try (Launcher launcher = new Launcher()) {
      List<String> arguments = new ArrayList<>(List.of(task.toArgument()));
      List<String> entries = List.of();
      if (!program.isEmpty()) {
        Program user =
            RunCommand.prepare(
                launcher,
                jvmOptions,
                classPath,
                program.get(0),
                program.subList(1, program.size()));
        entries = user.classPath();
        arguments.add(user.mainClass());
        arguments.addAll(user.arguments());
      }
      return launcher
          .run(1, settings, new Program(jvmOptions, entries, Task.class.getName(), arguments))
          .map(Launcher.Exit::status)
          .orElse(ExitStatus.OK);
    }
  }
}
