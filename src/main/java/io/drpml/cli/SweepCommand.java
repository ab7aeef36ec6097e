package io.drpml.cli;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.joining;

import io.drpml.Setting;
import io.drpml.cli.launch.ExitStatus;
import io.drpml.cli.launch.Launcher;
import io.drpml.cli.launch.Program;
import io.drpml.cli.page.Text;
import io.drpml.cli.sweep.Experiment;
import io.drpml.cli.sweep.Parameters;
import io.drpml.cli.sweep.Sweep;
import io.drpml.cli.sweep.Varied;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "sweep",
    description =
        "Runs a workload or a program for every combination of values and seeds, and writes runs.csv and report.html. The same command resumes it.")
final class SweepCommand implements Callable<Integer> {
  private static final int MAX_PROCESSES = 1024;

  @Option(
      names = "--vary",
      paramLabel = "NAME=VALUE,...",
      description =
          "A setting, a fault such as loss, burst, size, messages, ranks, workload, or a {NAME} in the faults, the network or the program's arguments.")
  private List<String> varied = new ArrayList<>();

  @Option(names = "--set", paramLabel = "NAME=VALUE", description = "Gives any of those one value.")
  private Map<String, String> changes = new LinkedHashMap<>();

  @Option(
      names = "--seeds",
      paramLabel = "N",
      description = "Runs of each combination (default: 10).")
  private int seeds = 10;

  @Option(names = "--seed", paramLabel = "N", description = "The first seed (default: 1).")
  private @Nullable String seed;

  @Option(names = "--out", paramLabel = "DIR", description = "Where results go (default: results).")
  private Path out = Path.of("results");

  @Option(
      names = "--workload",
      paramLabel = "stream|pingpong|program",
      description = "What the ranks do (default: the program, or else stream).")
  private @Nullable String workload;

  @Option(
      names = "--size",
      paramLabel = "BYTES",
      description = "Of a built-in workload's messages (default: 64KiB).")
  private @Nullable String size;

  @Option(
      names = {"-n", "--ranks"},
      paramLabel = "RANKS",
      description = "How many (default: 2).")
  private @Nullable String ranks;

  @Option(
      names = "--transport",
      paramLabel = "sim|gm|tcp|gm,tcp",
      description = "The simulator or real sockets (default: sim).")
  private @Nullable String transport;

  @Option(
      names = "--faults",
      paramLabel = "PLAN",
      description = "Faults in every run, such as \"corrupt 1%% {shape}\".")
  private List<String> faults = new ArrayList<>();

  @Option(
      names = "--network",
      paramLabel = "LINKS",
      description = "The simulated links, such as \"latency 50us rate 1gbit queue 256KiB\".")
  private @Nullable String network;

  @Option(
      names = "--time-limit",
      paramLabel = "TIME",
      description = "Stops a run that takes longer on the wall clock (default: 1m).")
  private String timeLimit = Experiment.DEFAULT_TIME_LIMIT;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "How many simulated runs at a time (default: all cores).")
  private int threads = Runtime.getRuntime().availableProcessors();

  @Option(
      names = {"-cp", "--class-path"},
      paramLabel = "PATH",
      description = "Where the classes of the program and of mechanisms are (default: here).")
  private String classPath = Program.HERE;

  @Option(
      names = "--jvm-option",
      paramLabel = "OPTION",
      description = "Goes to each JVM that does runs, such as --jvm-option=-Xmx2g.")
  private List<String> jvmOptions = new ArrayList<>();

  @Option(names = "--json", description = "Prints the summary as one line of JSON.")
  private boolean json;

  @CommandLine.Parameters(
      paramLabel = "MAIN|FILE.java ARGS",
      description = "A program to run in place of a built-in workload.")
  private List<String> program = new ArrayList<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    checkArgument(
        threads >= 1 && threads <= MAX_PROCESSES,
        "--threads %s is out of range: it must be from 1 to %s",
        threads,
        MAX_PROCESSES);
    Experiment experiment = experiment().checked();
    Sweep.Summary summary;
    try (Launcher scratch = new Launcher()) {
      // The arguments differ from run to run.
      Program user =
          Program.prepare(
              jvmOptions, classPath, program.stream().limit(1).toList(), scratch.directory());
      summary =
          new Sweep(experiment, Main.Version.number(), user).run(out, scratch.directory(), threads);
    }
    System.out.println(json ? Json.line(summary) : describe(summary));
    return summary.wrong() == 0 ? ExitStatus.OK : ExitStatus.WRONG;
  }

  private Experiment experiment() {
    Map<String, String> fixed = new TreeMap<>();
    BiConsumer<String, @Nullable String> fix =
        (name, value) ->
            checkArgument(
                value == null || fixed.put(name, value.strip()) == null, "%s is given twice", name);
    changes.forEach((name, value) -> fix.accept(Parameters.tidy(name), value));
    fix.accept(Setting.SEED.name(), seed);
    fix.accept(Setting.TRANSPORT.name(), transport);
    fix.accept(Setting.FAULTS.name(), faults.isEmpty() ? null : String.join("\n", faults));
    fix.accept(Parameters.WORKLOAD, workload);
    fix.accept(Parameters.SIZE, size);
    fix.accept(Parameters.RANKS, ranks);
    fix.accept(Parameters.NETWORK, network);
    List<Varied> parameters = varied.stream().map(Varied::parse).toList();
    for (Setting<?> setting : Setting.all()) {
      String value = System.getenv(setting.variable());
      if (value != null
          && parameters.stream().noneMatch(each -> each.name().equals(setting.name()))) {
        fixed.putIfAbsent(setting.name(), value.strip());
      }
    }
    return new Experiment(fixed, parameters, seeds, program, classPath, jvmOptions, timeLimit);
  }

  private String describe(Sweep.Summary summary) {
    return "%s%s: %s. See %s and %s.%s"
        .formatted(
            Text.count(summary.runs(), "run"),
            summary.resumed() == 0 ? "" : " (" + summary.resumed() + " from before)",
            summary.outcomes().entrySet().stream()
                .map(each -> each.getValue() + " " + each.getKey())
                .collect(joining(", ")),
            out.resolve("report.html"),
            out.resolve("runs.csv"),
            summary.wrong() == 0
                ? ""
                : " The default checksum let through "
                    + Text.count(summary.wrong(), "wrong message")
                    + ".");
  }
}
