package io.drpml.cli.launch;

import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.LongMath;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.bootstrap.Interfaces;
import io.drpml.bootstrap.Placement;
import io.drpml.bootstrap.Signals;
import io.drpml.transport.MonotonicClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs one job as processes on this machine. Closing it, or the JVM's end, stops them all. */
public final class Launcher implements AutoCloseable {
  /** Time for the other ranks to report the same failure, or to end by themselves. */
  private static final Duration GRACE = Duration.ofMillis(500);

  /** Time for a rank's shutdown hooks, before it is killed. */
  private static final Duration TERMINATION = Duration.ofSeconds(2);

  private final Path directory = Files.createTempDirectory("drpml-");
  private final List<Process> ranks = new CopyOnWriteArrayList<>();
  private final BlockingQueue<Exit> exits = new LinkedBlockingQueue<>();
  private volatile boolean allStarted;
  private volatile long endNanos = Long.MAX_VALUE;
  private boolean closed;

  /** How a rank ended, and whether it has itself said why. */
  public record Exit(int rank, int status, boolean explained) {
    /** One of drpml's own rank programs that ends without saying why is a lost rank. */
    public int statusOfBuiltIn() {
      return explained ? status : ExitStatus.LOST_PEER;
    }
  }

  public Launcher() throws IOException {
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  /** Private to this job, and removed with it. */
  public Path directory() {
    return directory;
  }

  /** Waits for all ranks, or for the first that fails. Rank 0 gets standard input. */
  public Optional<Exit> run(int size, Settings settings, Program program)
      throws IOException, InterruptedException {
    startAll(size, settings, program);
    for (int i = 0; i < size; i++) {
      Exit exit = exits.take();
      if (exit.status() != ExitStatus.OK) {
        awaitAll(GRACE);
        announce(exit, "so the job was stopped");
        return Optional.of(exit);
      }
    }
    return Optional.empty();
  }

  /** Lets the others go on when a rank fails. Returns the failures, in order. */
  public List<Exit> runToEnd(int size, Settings settings, Program program)
      throws IOException, InterruptedException {
    startAll(size, settings, program);
    return awaitSurvivors(size, Optional.empty());
  }

  /**
   * Like {@link #runToEnd}, for ranks that end together at a time. One that is stopped or hung is
   * waited for only so long after that, or after it is the last.
   */
  public List<Exit> runFor(Duration time, int size, Settings settings, Program program)
      throws IOException, InterruptedException {
    endNanos = LongMath.saturatedAdd(MonotonicClock.nowNanos(), time.toNanos());
    startAll(size, settings, program);
    return awaitSurvivors(
        size,
        Optional.of(
            settings
                .get(Setting.PEER_TIMEOUT)
                .multipliedBy(2)
                .plus(TERMINATION.multipliedBy(size))));
  }

  /** The first SIGTERM or Ctrl-C only asks the ranks to end. A second stops them. */
  public void passOnStopSignals() {
    Signals.handleStop(
        again -> {
          if (again || !allStarted) {
            System.exit(ExitStatus.LOST_PEER);
          }
          endNanos = 0;
          ranks.forEach(rank -> rank.toHandle().destroy());
        });
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    List<ProcessHandle> descendants = ProcessHandle.current().descendants().toList();
    descendants.forEach(ProcessHandle::destroy);
    awaitAll(TERMINATION);
    descendants.forEach(ProcessHandle::destroyForcibly);
    awaitAll(TERMINATION);
    removeQuietly(directory);
  }

  static Path explanationMark(Path directory, int rank) {
    return directory.resolve(rank + ".explained");
  }

  /** Left by a rank once a signal for its status would no longer kill it. */
  static Path readyMark(Path directory, int rank) {
    return directory.resolve(rank + ".ready");
  }

  static void removeQuietly(Path directory) {
    try {
      MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      LoggerFactory.getLogger(Launcher.class).debug("Could not remove {}", directory, e);
    }
  }

  private void startAll(int size, Settings settings, Program program)
      throws IOException, InterruptedException {
    Signals.handle(Signals.STATUS, this::askRanksForStatus);
    for (int rank = 0; rank < size; rank++) {
      int number = rank;
      var unused =
          start(rank, size, settings, program)
              .onExit()
              .thenAccept(
                  process ->
                      exits.add(
                          new Exit(
                              number,
                              process.exitValue(),
                              Files.exists(explanationMark(directory, number)))));
    }
    allStarted = true;
  }

  private List<Exit> awaitSurvivors(int size, Optional<Duration> lastWait)
      throws InterruptedException {
    List<Exit> failures = new ArrayList<>();
    boolean anyFinished = false;
    for (int running = size; running > 0; running--) {
      Exit exit =
          lastWait.isPresent() && anyFinished
              ? awaitStraggler(running, lastWait.get())
              : exits.take();
      if (exit == null) {
        System.err.println("drpml: the ranks that did not end with the others were stopped.");
        failures.add(
            new Exit(Iterables.indexOf(ranks, Process::isAlive), ExitStatus.LOST_PEER, false));
        break;
      }
      anyFinished |= exit.explained();
      if (exit.status() != ExitStatus.OK) {
        announce(exit, running > 1 ? "and the others go on" : "as the last");
        failures.add(exit);
      }
    }
    return failures;
  }

  private @Nullable Exit awaitStraggler(int running, Duration lastWait)
      throws InterruptedException {
    Exit exit = null;
    while (exit == null && running > 1 && MonotonicClock.nowNanos() < endNanos) {
      exit = exits.poll(1, TimeUnit.SECONDS);
    }
    return exit != null ? exit : exits.poll(lastWait.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void announce(Exit exit, String consequence) throws InterruptedException {
    awaitShutdownIfBegun();
    if (!exit.explained()) {
      System.err.println(
          "drpml: rank %s ended with status %s, %s."
              .formatted(exit.rank(), exit.status(), consequence));
    }
  }

  /** Java can send no other signals than those that end a process. */
  private void askRanksForStatus() {
    StringBuilder pids = new StringBuilder();
    for (int rank = 0; rank < ranks.size(); rank++) {
      if (!Files.exists(readyMark(directory, rank))) {
        System.err.println("Rank " + rank + " is still starting.");
      } else if (ranks.get(rank).isAlive()) {
        pids.append(' ').append(ranks.get(rank).pid());
      }
    }
    try {
      new ProcessBuilder("sh", "-c", "kill -" + Signals.STATUS + pids).start();
    } catch (IOException e) {
      System.err.println("drpml: cannot pass the signal on: " + e.getMessage());
    }
  }

  /** Ranks that we stopped ourselves have not failed, and the JVM is about to end anyway. */
  private synchronized void awaitShutdownIfBegun() throws InterruptedException {
    while (closed) {
      wait();
    }
  }

  private synchronized Process start(int rank, int size, Settings settings, Program program)
      throws IOException, InterruptedException {
    awaitShutdownIfBegun();
    ProcessBuilder builder = new ProcessBuilder(program.commandLineOfRank(size)).inheritIO();
    builder.environment().putAll(Interfaces.loopbackUnlessChosen(settings).toEnvironment());
    Placement.place(builder.environment(), rank, size, directory);
    if (rank != 0) {
      builder.redirectInput(ProcessBuilder.Redirect.PIPE);
    }
    Process process = builder.start();
    ranks.add(process);
    process.getOutputStream().close();
    return process;
  }

  private void awaitAll(Duration limit) {
    long deadline = MonotonicClock.nowNanos() + limit.toNanos();
    try {
      for (Process rank : ranks) {
        rank.waitFor(deadline - MonotonicClock.nowNanos(), TimeUnit.NANOSECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
