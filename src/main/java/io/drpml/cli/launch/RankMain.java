package io.drpml.cli.launch;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import io.drpml.Settings;
import io.drpml.bootstrap.Daemons;
import io.drpml.bootstrap.Placement;
import io.drpml.bootstrap.Signals;
import io.drpml.mechanism.Mechanisms;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.LoggerFactory;

/**
 * The main class of every launched rank: {@code LAUNCHER_PID MAIN_CLASS ARGUMENTS...}. It runs the
 * program, and ends the process if the launcher dies, even by SIGKILL.
 */
public final class RankMain {
  private static final Duration WATCH_INTERVAL = Duration.ofMillis(200);

  private RankMain() {}

  public static void main(String[] arguments) throws ReflectiveOperationException {
    Placement placement = placement();
    Signals.handle(
        Signals.STATUS,
        () -> System.err.println("Rank " + placement.rank() + " has not called Job.join yet."));
    mark(Launcher.readyMark(jobDirectory(), placement.rank()));
    Daemons.start("drpml-watchdog", () -> outliveNoLauncher(Long.parseLong(arguments[0])));
    // Once this process has ended, the launcher can no longer tell which were its children.
    Runtime.getRuntime().addShutdownHook(new Thread(RankMain::killDescendants));

    int rank = placement.rank();
    try {
      mainOf(arguments[1], rank).invoke(Arrays.copyOfRange(arguments, 2, arguments.length));
    } catch (InvocationTargetException e) {
      Throwable failure = requireNonNull(e.getCause());
      System.err.println(Complaint.ofRank(rank, failure));
      exitExplained(ExitStatus.of(failure));
    }
  }

  /** Ends the rank, which has said why, so that the launcher need not. */
  public static void exitExplained(int status) {
    mark(Launcher.explanationMark(jobDirectory(), placement().rank()));
    System.exit(status);
  }

  private static void mark(Path file) {
    try {
      Files.createFile(file);
    } catch (IOException e) {
      LoggerFactory.getLogger(RankMain.class).debug("The launcher will not find {}", file, e);
    }
  }

  private static Path jobDirectory() {
    return Path.of(requireNonNull(System.getenv(Placement.DIRECTORY)));
  }

  private static Placement placement() {
    return Placement.fromEnvironment(System.getenv()).orElseThrow();
  }

  private static MainMethod mainOf(String className, int rank) {
    try {
      Mechanisms.of(Settings.defaults().withEnvironment(System.getenv()));
      return MainMethod.of(className, ClassLoader.getSystemClassLoader());
    } catch (IllegalArgumentException e) {
      // All ranks meet the same fault, so one says it. The others wait to be stopped.
      while (rank != 0) {
        LockSupport.park();
      }
      System.err.println(Complaint.of(e));
      exitExplained(ExitStatus.BAD_USAGE);
      throw e;
    }
  }

  private static void killDescendants() {
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
  }

  /** A process gets a new parent the moment that its own dies. */
  private static void outliveNoLauncher(long launcherPid) {
    while (ProcessHandle.current().parent().map(ProcessHandle::pid).orElse(-1L) == launcherPid) {
      Uninterruptibles.sleepUninterruptibly(WATCH_INTERVAL);
    }
    killDescendants();
    Launcher.removeQuietly(jobDirectory());
    Runtime.getRuntime().halt(ExitStatus.LOST_PEER);
  }
}
