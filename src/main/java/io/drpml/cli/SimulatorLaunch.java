package io.drpml.cli;

import io.drpml.Settings;
import io.drpml.cli.launch.ExitStatus;
import io.drpml.cli.launch.Launcher;
import io.drpml.cli.launch.Program;
import io.drpml.cli.sim.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
      // A scenario can be longer than the system lets an argument be.
      Path file = Files.writeString(launcher.directory().resolve("task.json"), Json.line(task));
      Program user = Program.prepare(jvmOptions, classPath, program, launcher.directory());
      return launcher
          .run(1, settings, user.wrappedIn(Task.class, file.toString()))
          .map(Launcher.Exit::status)
          .orElse(ExitStatus.OK);
    }
  }
}
