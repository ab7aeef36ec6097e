package io.drpml.faultinject.program;

import static io.drpml.transport.Transport.NEVER;

import io.drpml.engine.Completion;
import io.drpml.engine.Engine;
import java.security.CodeSource;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A thread of a simulated process: its main thread, or one that runs a callback. */
final class Fiber extends Thread {
  private static final @Nullable CodeSource DRPML =
      Engine.class.getProtectionDomain().getCodeSource();

  final SimProcess process;

  /** Counts its waits, so that what was meant to end an earlier one is ignored. */
  long turn;

  /** What it waits for, if that is not merely time. */
  @Nullable Completion goal;

  long deadline = NEVER;
  boolean started;

  /** Where the program was when the run ended. */
  String site = "";

  private Scheduler.@Nullable Unwind firstUnwind;

  Fiber(SimProcess process, Runnable body) {
    super(body, "drpml-sim-" + process.rank());
    this.process = process;
    setDaemon(true);
  }

  /** Called on the fiber itself, for the error that is to end it. */
  Scheduler.Unwind unwind() {
    Scheduler.Unwind error = new Scheduler.Unwind();
    if (firstUnwind == null) {
      firstUnwind = error;
      site =
          StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
              .walk(
                  frames ->
                      frames.filter(frame -> isProgram(frame.getDeclaringClass())).findFirst())
              .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
              .orElse("");
    }
    return error;
  }

  /** Whether the run ended during the wait of a close that this exception had set off. */
  boolean wasThrowing(Throwable failure) {
    return goal != null && Arrays.asList(failure.getSuppressed()).contains(firstUnwind);
  }

  private static boolean isProgram(Class<?> type) {
    return !type.getModule().isNamed()
        && !type.getPackageName().equals("mpi")
        && !Objects.equals(type.getProtectionDomain().getCodeSource(), DRPML);
  }
}
