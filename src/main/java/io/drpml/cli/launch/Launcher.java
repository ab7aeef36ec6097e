package io.drpml.cli.launch;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.drpml.Settings;
import io.drpml.bootstrap.Interfaces;
import io.drpml.bootstrap.Placement;
import io.drpml.transport.MonotonicClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** Runs one job as processes on this machine. Closing it, or the JVM's end, stops them all. */
public final class Launcher implements AutoCloseable {
  /** Time for the other ranks to report the same failure, or to end by themselves. */
  private static final Duration GRACE = Duration.ofMillis(500);

  /** Time for a rank's shutdown hooks, before it is killed. */
  private static final Duration TERMINATION = Duration.ofSeconds(2);

  private final Path directory = Files.createTempDirectory("drpml-");
  private final List<Process> ranks = new ArrayList<>();
  private boolean closed;

  /** How a rank ended, and whether it has itself said why. */
  public record Exit(int rank, int status, boolean explained) {}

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

    BlockingQueue<Exit> exits = new LinkedBlockingQueue<>();
    for (int rank = 0; rank < size; rank++) {
      int number = rank;
      Process process = start(rank, size, settings, program);
      var unused =
          process
              .onExit()
              .thenRun(
                  () ->
                      exits.add(
                          new Exit(
                              number,
                              process.exitValue(),
                              Files.exists(explanationMark(directory, number)))));
    }
    for (int i = 0; i < size; i++) {
      Exit exit = exits.take();
      if (exit.status() != ExitStatus.OK) {
        awaitAll(GRACE);
        awaitShutdownIfBegun();
        if (!exit.explained()) {
          System.err.println(
              "drpml: rank "
                  + exit.rank()
                  + " ended with status "
                  + exit.status()
                  + ", so the job was stopped.");
        }
        return Optional.of(exit);
      }
    }
    return Optional.empty();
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

  static void removeQuietly(Path directory) {
    try {
      MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      LoggerFactory.getLogger(Launcher.class).debug("Could not remove {}", directory, e);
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
    ProcessBuilder builder = new ProcessBuilder(program.commandLine()).inheritIO();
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
