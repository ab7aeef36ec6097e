package io.drpml.cli;

import static com.google.common.base.Preconditions.checkArgument;

import io.drpml.cli.sim.Search;
import io.drpml.faultinject.scenario.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sim",
    description =
        "Runs generated workloads, or a program, under generated faults in virtual time. Shrinks and saves what fails.")
final class SimCommand implements Callable<Integer> {
  private static final Pattern SEEDS =
      Pattern.compile("\\s*(\\d{1,18})\\s*(?:\\.\\.\\s*(\\d{1,18})\\s*)?");
  private static final int MAX_THREADS = 1024;

  @Option(
      names = "--seeds",
      paramLabel = "FIRST..LAST",
      description = "One run for each (default: 1..1000).")
  private String seeds = "1..1000";

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "How many runs at a time (default: all cores).")
  private int threads = Runtime.getRuntime().availableProcessors();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Where failing scenarios are saved (default: failures).")
  private Path out = Path.of("failures");

  @Option(names = "--json", description = "Prints the result as one line of JSON.")
  private boolean json;

  @Option(
      names = {"-n", "--ranks"},
      paramLabel = "RANKS",
      description = "How many run the program (default: 3).")
  private @Nullable Integer ranks;

  @Option(names = "--crashes", description = "Lets the program's ranks crash, too.")
  private boolean crashes;

  @Mixin private ProgramOptions options = new ProgramOptions();

  @Parameters(
      paramLabel = "MAIN|FILE.java ARGS",
      description = "A program to test in place of drpml itself.")
  private List<String> program = new ArrayList<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    java.util.regex.Matcher range = SEEDS.matcher(seeds);
    checkArgument(
        range.matches(), "--seeds '%s' is not a seed or a range, such as 7 or 1..1000", seeds);
    long first = Long.parseLong(range.group(1));
    long last = range.group(2) == null ? first : Long.parseLong(range.group(2));
    checkArgument(first <= last, "--seeds %s ends before it starts", seeds);
    checkArgument(
        threads >= 1 && threads <= MAX_THREADS,
        "--threads %s is out of range: it must be from 1 to %s",
        threads,
        MAX_THREADS);
    checkArgument(
        !program.isEmpty() || (ranks == null && !crashes),
        "-n and --crashes are for a program; with none, each seed draws its own ranks and crashes");
    checkArgument(!Files.exists(out) || Files.isDirectory(out), "--out %s is not a directory", out);
    int size = Scenario.ofRanks(Objects.requireNonNullElse(ranks, 3)).ranks();
    return options.launch(
        new Search(
            first,
            last - first + 1,
            threads,
            size,
            crashes,
            out.toString(),
            json,
            options.asTyped(program)),
        program);
  }
}
