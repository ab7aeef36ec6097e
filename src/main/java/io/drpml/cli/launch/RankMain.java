package io.drpml.cli.launch;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.drpml.DrpmlException;
import io.drpml.PeerFailedException;
import io.drpml.WaitTimeoutException;
import io.drpml.bootstrap.Placement;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * The main class of every launched rank: {@code LAUNCHER_PID MAIN_CLASS ARGUMENTS...}. It runs the
 * program, and ends the process if the launcher dies, even by SIGKILL.
 */
public final class RankMain {
  private static final Duration WATCH_INTERVAL = Duration.ofMillis(200);

  private RankMain() {}

  public static void main(String[] arguments) throws IllegalAccessException {
    Placement placement = Placement.fromEnvironment(System.getenv()).orElseThrow();
    Thread watchdog =
        new Thread(
            () -> outliveNoLauncher(Long.parseLong(arguments[0]), placement), "drpml-watchdog");
    watchdog.setDaemon(true);
    watchdog.start();

    int rank = placement.identity().rank();
    try {
      mainOf(arguments[1], rank)
          .invoke(null, (Object) Arrays.copyOfRange(arguments, 2, arguments.length));
    } catch (InvocationTargetException e) {
      Throwable failure = requireNonNull(e.getCause());
      report(rank, failure);
      System.exit(
          failure instanceof PeerFailedException || failure instanceof WaitTimeoutException
              ? ExitStatus.LOST_PEER
              : ExitStatus.WRONG);
    }
  }

  private static Method mainOf(String className, int rank) {
    try {
      Method main =
          Class.forName(className, false, ClassLoader.getSystemClassLoader())
              .getMethod("main", String[].class);
      if (!Modifier.isStatic(main.getModifiers())) {
        throw new NoSuchMethodException();
      }
      main.setAccessible(true);
      return main;
    } catch (ClassNotFoundException e) {
      return refuse(
          rank, "There is no class " + className + " on the class path; give its place with -cp");
    } catch (NoSuchMethodException e) {
      return refuse(rank, "Class " + className + " has no public static void main(String[])");
    }
  }

  /** All ranks meet the same fault, so one says it. The others wait to be stopped. */
  private static Method refuse(int rank, String why) {
    if (rank == 0) {
      System.err.println("drpml: " + why);
      System.exit(ExitStatus.BAD_USAGE);
    }
    while (true) {
      LockSupport.park();
    }
  }

  /** drpml's own errors say all in one line. The program's get the usual stack trace. */
  private static void report(int rank, Throwable failure) {
    List<StackTraceElement> stack =
        Arrays.stream(failure.getStackTrace())
            .filter(
                frame ->
                    frame.getModuleName() == null
                        && !frame.getClassName().startsWith("com.google.common."))
            .filter(frame -> !frame.getClassName().equals(RankMain.class.getName()))
            .toList();
    boolean explained =
        failure instanceof DrpmlException
            ? failure.getCause() == null
            : failure instanceof IllegalArgumentException
                && !stack.isEmpty()
                && isOurs(stack.get(0));
    if (explained) {
      String site =
          stack.stream()
              .filter(frame -> !isOurs(frame))
              .findFirst()
              .map(frame -> " (" + frame.getFileName() + ":" + frame.getLineNumber() + ")")
              .orElse("");
      System.err.println("drpml: rank " + rank + site + ": " + failure.getMessage());
    } else {
      System.err.print("drpml: rank " + rank + ": " + Throwables.getStackTraceAsString(failure));
    }
  }

  private static boolean isOurs(StackTraceElement frame) {
    return frame.getClassName().startsWith("io.drpml.");
  }

  /** A process gets a new parent the moment that its own dies. */
  private static void outliveNoLauncher(long launcherPid, Placement placement) {
    while (ProcessHandle.current().parent().map(ProcessHandle::pid).orElse(-1L) == launcherPid) {
      Uninterruptibles.sleepUninterruptibly(WATCH_INTERVAL);
    }
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    Launcher.removeQuietly(placement.directory());
    Runtime.getRuntime().halt(ExitStatus.LOST_PEER);
  }
}
