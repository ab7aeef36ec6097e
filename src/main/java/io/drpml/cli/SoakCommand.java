package io.drpml.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.net.HostAndPort;
import io.drpml.Quantities;
import io.drpml.Settings;
import io.drpml.bootstrap.Placement;
import io.drpml.cli.launch.ExitStatus;
import io.drpml.cli.launch.Launcher;
import io.drpml.cli.launch.Program;
import io.drpml.cli.soak.SizeMix;
import io.drpml.cli.soak.SoakPlan;
import io.drpml.cli.soak.SoakProcess;
import io.drpml.cli.soak.TrafficPattern;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "soak",
    description = {
      "Sends messages between ranks, and checks every byte.",
      "Started by srun, mpiexec or mpirun, with no -n, it is one rank of their job."
    })
final class SoakCommand implements Callable<Integer> {
  private static final int DEFAULT_RANKS = 4;

  @Option(
      names = {"-n", "--ranks"},
      paramLabel = "RANKS",
      description = "How many to start on this machine (default: 4).")
  private @Nullable Integer ranks;

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      description = "Such as 30s or 72h (default: 10s).")
  private Duration duration = Duration.ofSeconds(10);

  @Option(
      names = "--pattern",
      paramLabel = "all|ring|incast|random",
      description = "Who sends to whom (default: all).")
  private TrafficPattern pattern = TrafficPattern.ALL;

  @Option(
      names = "--sizes",
      paramLabel = "MIX",
      description = "mixed (the default), small, large, one size, or a range such as 1KiB..1MiB.")
  private SizeMix sizes = SizeMix.MIXED;

  @Option(
      names = "--rate",
      paramLabel = "BYTES/s",
      description = "The most that a rank receives, such as 100MB/s.")
  private @Nullable String rate;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "A new directory for the records that drpml report reads.")
  private @Nullable Path out;

  @Option(
      names = "--metrics",
      paramLabel = "[HOST:]PORT",
      description =
          "Serves Prometheus metrics, by default on loopback. A host's ranks take consecutive ports.")
  private @Nullable String metrics;

  @Option(
      names = "--fail-on-corruption",
      description = "Fails if the network damages any frame, though it is repaired: for burn-in.")
  private boolean failOnCorruption;

  @Option(names = "--json", description = "Prints the result as one line of JSON.")
  private boolean json;

  @Mixin private JobOptions job = new JobOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    SoakPlan plan =
        new SoakPlan(
            duration.toNanos(),
            pattern,
            sizes,
            bytesPerSecond(),
            out == null ? null : out.toString(),
            metricsAddress(),
            failOnCorruption,
            json);
    Optional<Placement> placed = Placement.fromEnvironment(System.getenv());
    if (placed.isPresent() && ranks == null) {
      if (placed.get().size() == 1) {
        System.err.println(
            "drpml: the launcher has started one rank, so this soak crosses no network. Ask it for more.");
      }
      return SoakProcess.runHere(plan, job.settingsAsRank(placed.get().size()));
    }
    if (placed.isPresent() && placed.get().size() > 1) {
      System.err.println(
          "drpml: with -n, each task soaks its own loopback. To soak the network between them, leave -n out.");
    }
    int size = Objects.requireNonNullElse(ranks, DEFAULT_RANKS);
    Settings settings = job.settings(size);
    try (Launcher launcher = new Launcher()) {
      launcher.passOnStopSignals();
      Program program =
          Program.builtIn(job.jvmOptions, SoakProcess.class, Json.line(plan), launcher.directory());
      List<Launcher.Exit> failures = launcher.runFor(duration, size, settings, program);
      SoakProcess.printBestSummary(launcher.directory());
      // Wrong data outranks bad usage, and that a loss.
      return failures.stream().mapToInt(Launcher.Exit::statusOfBuiltIn).min().orElse(ExitStatus.OK);
    }
  }

  private long bytesPerSecond() {
    long bytes = rate == null ? 0 : Quantities.parseBytes(rate.replaceFirst("(?i)/s$", ""));
    checkArgument(rate == null || bytes > 0, "--rate %s would let nothing through", rate);
    return bytes;
  }

  private @Nullable String metricsAddress() {
    checkArgument(
        metrics == null || metrics.matches("(.+:)?[1-9]\\d{0,4}"),
        "--metrics %s is not [HOST:]PORT",
        metrics);
    return metrics == null
        ? null
        : HostAndPort.fromString(metrics.contains(":") ? metrics : "127.0.0.1:" + metrics)
            .toString();
  }
}
