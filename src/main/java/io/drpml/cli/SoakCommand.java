package io.drpml.cli;

import io.drpml.cli.soak.SoakRank;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "soak",
    description = "Sends messages of 0 B to 16 MiB between all ranks, and checks every byte.")
final class SoakCommand implements Callable<Integer> {
  @Option(
      names = {"-n", "--ranks"},
      paramLabel = "RANKS",
      description = "How many (default: 4).")
  private int ranks = 4;

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      description = "Such as 30s or 72h (default: 10s).")
  private Duration duration = Duration.ofSeconds(10);

  @Option(names = "--json", description = "Prints the result as one line of JSON.")
  private boolean json;

  @Mixin private JobOptions job = new JobOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    return job.launch(ranks, SoakRank.class, duration, json);
  }
}
