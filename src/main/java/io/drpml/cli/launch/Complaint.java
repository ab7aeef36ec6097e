package io.drpml.cli.launch;

import com.google.common.base.Throwables;
import io.drpml.DrpmlException;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Stream;

/** Puts an exception into words for standard error. */
public final class Complaint {
  private Complaint() {}

  /** For one that a command expects. A subclass of IOException often says only a file's name. */
  public static String of(Exception failure) {
    boolean needsType = failure instanceof IOException && failure.getClass() != IOException.class;
    return "drpml: " + (needsType ? failure : failure.getMessage());
  }

  /**
   * For one that a rank's program has not caught. drpml's own say all in one line, with the place
   * of the call. The program's get the usual stack trace.
   */
  public static String ofRank(int rank, Throwable failure) {
    if (!saysAll(failure)) {
      return "drpml: rank " + rank + ": " + Throwables.getStackTraceAsString(failure).strip();
    }
    String site =
        framesOf(failure)
            .filter(frame -> !isOurs(frame))
            .findFirst()
            .map(frame -> " (" + frame.getFileName() + ":" + frame.getLineNumber() + ")")
            .orElse("");
    return "drpml: rank " + rank + site + ": " + failure.getMessage();
  }

  private static boolean saysAll(Throwable failure) {
    // By name, since each simulated rank has a package mpi of its own.
    if (failure.getClass().getName().equals("mpi.MPIException")) {
      return isThrownByUs(failure) && isThrownByUs(Throwables.getRootCause(failure));
    }
    return failure instanceof DrpmlException
        ? failure.getCause() == null
        : failure instanceof IllegalArgumentException && isThrownByUs(failure);
  }

  private static boolean isThrownByUs(Throwable failure) {
    return framesOf(failure).findFirst().filter(Complaint::isOurs).isPresent();
  }

  /** The JDK and Guava throw on behalf of their callers. */
  private static Stream<StackTraceElement> framesOf(Throwable failure) {
    return Arrays.stream(failure.getStackTrace())
        .filter(frame -> frame.getModuleName() == null)
        .filter(frame -> !frame.getClassName().startsWith("com.google.common."));
  }

  private static boolean isOurs(StackTraceElement frame) {
    return frame.getClassName().startsWith("io.drpml.") || frame.getClassName().startsWith("mpi.");
  }
}
