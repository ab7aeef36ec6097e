package io.drpml.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import io.drpml.Settings;
import io.drpml.bootstrap.Placement;
import io.drpml.cli.launch.ExitStatus;
import io.drpml.cli.launch.Launcher;
import io.drpml.cli.launch.Program;
import io.drpml.cli.sim.SingleRun;
import io.drpml.faultinject.sim.Network;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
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
  private @Nullable Integer givenRanks;

  @Option(
      names = {"-cp", "--class-path"},
      paramLabel = "PATH",
      description = "Where the program's classes are (default: here).")
  private String classPath = Program.HERE;

  @Option(
      names = "--network",
      paramLabel = "LINKS",
      description =
          "With --transport sim: a rail, such as \"latency 50us rate 1gbit queue 256KiB mtu 1464\".")
  private List<String> networks = new ArrayList<>();

  @Option(
      names = "--keep-survivors",
      description = "Lets the other ranks go on when one fails, instead of stopping the job.")
  private boolean keepSurvivors;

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
    checkArgument(
        givenRanks != null
            || Placement.fromEnvironment(System.getenv())
                .filter(place -> place.size() > 1)
                .isEmpty(),
        "run starts ranks of its own. To be one of the scheduler's, start the program with java -cp \"$(drpml classpath)\":CLASSES; or give -n");
    int ranks = Objects.requireNonNullElse(givenRanks, 2);
    Settings settings = job.settingsForRun(ranks);
    List<String> words = Lists.asList(main, arguments.toArray(String[]::new));
    if (job.isSimulated()) {
      networks.forEach(Network::parse);
      return SimulatorLaunch.run(
          new SingleRun(ranks, networks), settings, job.jvmOptions, classPath, words);
    }
    checkArgument(
        networks.isEmpty(), "--network is for --transport sim; on real sockets, use --faults");
    try (Launcher launcher = new Launcher()) {
      Program program = Program.prepare(job.jvmOptions, classPath, words, launcher.directory());
      Optional<Launcher.Exit> failure =
          keepSurvivors
              ? launcher.runToEnd(ranks, settings, program).stream().findFirst()
              : launcher.run(ranks, settings, program);
      return failure.map(Launcher.Exit::status).orElse(ExitStatus.OK);
    }
  }
}
