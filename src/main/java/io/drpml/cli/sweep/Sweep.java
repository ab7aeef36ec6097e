package io.drpml.cli.sweep;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.drpml.cli.launch.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** Does the runs that a directory still lacks, and writes its report. */
public final class Sweep {
  /** Ctrl-C also ends the runs' processes, and may reach them first. */
  private static final Duration SIGNAL_LAG = Duration.ofMillis(300);

  private static final int BAR_WIDTH = 78;
  private static final int TERMINAL_UPDATE_MILLIS = 200;
  private static final int LOG_UPDATE_MILLIS = 10_000;

  private final Experiment experiment;
  private final String version;
  private final Program user;
  private final ExecutorService pool =
      Executors.newCachedThreadPool(new ThreadFactoryBuilder().setDaemon(true).build());
  private volatile boolean stopping;

  /**
   * What a sweep has come to.
   *
   * @param resumed how many of the runs were there already
   * @param wrong messages that reached the application damaged in spite of the default checksum
   */
  public record Summary(long runs, long resumed, Map<String, Long> outcomes, long wrong) {}

  /** The program's main class is empty if there is none. */
  public Sweep(Experiment experiment, String version, Program user) {
    this.experiment = experiment;
    this.version = version;
    this.user = user;
  }

  /** Simulated runs use so many processes at once. Real ones have the machine to themselves. */
  public Summary run(Path out, Path scratch, int processes)
      throws IOException, InterruptedException {
    Manifest manifest =
        new Manifest(Manifest.FORMAT, version, ClassCheck.check(experiment, user), experiment);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stopping = true));
    try (Results results = Results.open(out, manifest)) {
      List<Run> all = experiment.runs();
      List<Run> due = all.stream().filter(run -> !results.has(run)).toList();
      try (ProgressBar bar = progressBar(all.size(), all.size() - due.size())) {
        share(
            due.stream().filter(run -> run.configuration().simulated()).toList(),
            processes,
            () -> new SimulatorRunner(user),
            results,
            bar);
        share(
            due.stream().filter(run -> !run.configuration().simulated()).toList(),
            1,
            () -> new SocketRunner(user, scratch),
            results,
            bar);
      }
      results.rewrite();
      Statistics statistics = new Statistics(experiment, results.rows());
      new SweepPage(experiment, version, statistics).write(out);
      return new Summary(
          all.size(),
          all.size() - due.size(),
          statistics.outcomes(),
          statistics.wrongDespiteDefaultChecksum());
    } finally {
      pool.shutdownNow();
    }
  }

  private void share(
      List<Run> runs, int lanes, Supplier<Runner> runners, Results results, ProgressBar bar)
      throws IOException, InterruptedException {
    Queue<Run> waiting = new ConcurrentLinkedQueue<>(runs);
    ExecutorCompletionService<Boolean> ended = new ExecutorCompletionService<>(pool);
    for (int lane = 0; lane < lanes; lane++) {
      var unused =
          ended.submit(
              () -> {
                try (Runner runner = runners.get()) {
                  for (Run run = waiting.poll(); run != null; run = waiting.poll()) {
                    results.add(Row.of(version, run, runWithinLimit(runner, run)));
                    bar.step();
                  }
                }
                return true;
              });
    }
    for (int lane = 0; lane < lanes; lane++) {
      try {
        ended.take().get();
      } catch (ExecutionException e) {
        throw new IOException("The sweep cannot go on, but can be resumed: " + e.getCause(), e);
      }
    }
  }

  private Result runWithinLimit(Runner runner, Run run)
      throws ExecutionException, InterruptedException {
    Future<Result> attempt = pool.submit(() -> runner.run(run));
    try {
      Result result = attempt.get(experiment.wallLimit().toNanos(), TimeUnit.NANOSECONDS);
      if (result.ending() == RunOutcome.EXITED) {
        Thread.sleep(SIGNAL_LAG.toMillis());
      }
      return result;
    } catch (TimeoutException e) {
      attempt.cancel(true);
      runner.close();
      return Result.unmeasured(
          RunOutcome.TIME_LIMIT,
          "The run was stopped after " + experiment.timeLimit() + "; see --time-limit.");
    } finally {
      // What happens to a run while the sweep is being stopped is not its outcome.
      while (stopping) {
        LockSupport.park();
      }
    }
  }

  /**
   * In a log, each state of the bar has a line of its own; JDKs 22 to 24 take it for a terminal.
   */
  @SuppressWarnings("SystemConsoleNull")
  private static ProgressBar progressBar(int runs, int done) {
    boolean watched = System.console() != null;
    return new ProgressBarBuilder()
        .setTaskName("Runs")
        .setInitialMax(runs)
        .startsFrom(done, Duration.ZERO)
        .setStyle(ProgressBarStyle.ASCII)
        .setUpdateIntervalMillis(watched ? TERMINAL_UPDATE_MILLIS : LOG_UPDATE_MILLIS)
        .setConsumer(
            new DelegatingProgressBarConsumer(
                line -> System.err.print(line + (watched ? "\r" : "\n")), BAR_WIDTH) {
              @Override
              public void close() {
                System.err.print(watched ? "\n" : "");
              }
            })
        .build();
  }
}
