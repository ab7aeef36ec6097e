package io.drpml.cli;

import com.google.common.base.Splitter;
import io.drpml.Settings;
import io.drpml.cli.launch.ExitStatus;
import io.drpml.cli.launch.Launcher;
import io.drpml.cli.launch.Program;
import io.drpml.cli.launch.SourceFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    description =
        "Runs a program as local ranks. Ends with the status of the first rank that fails.")
final class RunCommand implements Callable<Integer> {
  @Option(
      names = {"-n", "--ranks"},
      paramLabel = "RANKS",
      description = "How many (default: 2).")
  private int ranks = 2;

  @Option(
      names = {"-cp", "--class-path"},
      paramLabel = "PATH",
      description = "Where the program's classes are (default: here).")
  private String classPath = ".";

  @Mixin private JobOptions job = new JobOptions();

  @Parameters(
      index = "0",
      paramLabel = "MAIN|FILE.java",
      description = "A main class, or a source file.")
  private String main = "";

  @Parameters(index = "1..*", paramLabel = "ARGS", description = "The program's arguments.")
  private List<String> arguments = new ArrayList<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Settings settings = job.settings(ranks);
    List<String> entries = new ArrayList<>(Splitter.on(File.pathSeparator).splitToList(classPath));
    try (Launcher launcher = new Launcher()) {
      String mainClass = main;
      if (main.endsWith(".java")) {
        Path classes = Files.createDirectory(launcher.directory().resolve("classes"));
        mainClass = SourceFile.compile(Path.of(main), entries, classes);
        entries.add(0, classes.toString());
      }
      return launcher
          .run(ranks, settings, new Program(job.jvmOptions, entries, mainClass, arguments))
          .map(Launcher.Exit::status)
          .orElse(ExitStatus.OK);
    }
  }
}
