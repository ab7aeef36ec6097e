package io.drpml.cli;

import io.drpml.Settings;
import io.drpml.cli.launch.Program;
import io.drpml.cli.sim.Task;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options of the commands that may test a program in the simulator. */
final class ProgramOptions {

  @Option(
      names = {"-cp", "--class-path"},
      paramLabel = "PATH",
      description = "Where the program's classes are (default: here).")
  private String classPath = Program.HERE;

  @Option(
      names = "--jvm-option",
      paramLabel = "OPTION",
      description = "Goes to the simulator's JVM, such as --jvm-option=-Xmx2g.")
  private List<String> jvmOptions = new ArrayList<>();

  int launch(Task task, Settings settings, List<String> program)
      throws IOException, InterruptedException {
    return SimulatorLaunch.run(task, settings, jvmOptions, classPath, program);
  }

  /** The words that give another command the same program. */
  List<String> asTyped(List<String> program) {
    return Program.asTyped(classPath, program);
  }
}
