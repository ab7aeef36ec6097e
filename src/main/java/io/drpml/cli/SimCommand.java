package io.drpml.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.cli.sim.Search;
import io.drpml.faultinject.scenario.Scenario;
import io.drpml.faultinject.sim.Network;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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

  @Option(
      names = "--network",
      paramLabel = "LINKS",
      description =
          "A rail for the program, such as \"latency 50us rate 1gbit queue 256KiB mtu 1464\".")
  private List<String> networks = new ArrayList<>();

  @Option(
      names = "--set",
      paramLabel = "NAME=VALUE",
      description = "Changes a setting for the program; drpml info lists them.")
  private Map<String, String> changes = new LinkedHashMap<>();

  @Mixin private ProgramOptions options = new ProgramOptions();

  @Parameters(
      paramLabel = "MAIN|FILE.java ARGS",
      description = "A program to test in place of drpml itself.")
  private List<String> program = new ArrayList<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Matcher range = SEEDS.matcher(seeds);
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
        !program.isEmpty()
            || (ranks == null && !crashes && networks.isEmpty() && changes.isEmpty()),
        "-n, --crashes, --network and --set are for a program; with none, each seed draws its own");
    checkArgument(!Files.exists(out) || Files.isDirectory(out), "--out %s is not a directory", out);

    Settings settings = settings();
    return options.launch(
        new Search(
            first,
            last - first + 1,
            threads,
            base().toString(),
            crashes,
            out.toString(),
            json,
            options.asTyped(program)),
        settings,
        program);
  }

  /** The simulator's JVM gets them too, and so refuses a mechanism that it cannot load. */
  private Settings settings() {
    Settings settings = Settings.defaults();
    for (Map.Entry<String, String> change : changes.entrySet()) {
      settings = settings.with(change.getKey(), change.getValue());
      checkArgument(
          Stream.of(Setting.FAULTS, Setting.SEED, Setting.TRACE)
              .noneMatch(single -> Ascii.equalsIgnoreCase(single.name(), change.getKey().strip())),
          "--set %s is for a single run; use drpml run --transport sim",
          change.getKey());
    }
    return settings;
  }

  private Scenario base() {
    Scenario base = Scenario.ofRanks(Objects.requireNonNullElse(ranks, 3)).withSettings(changes);
    return networks.isEmpty() ? base : base.withNetworks(Lists.transform(networks, Network::parse));
  }
}
