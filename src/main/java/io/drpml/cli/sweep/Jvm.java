package io.drpml.cli.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drpml.cli.launch.Program;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;

/** Starts one of the sweep's own main classes, with the user's classes and JVM options. */
final class Jvm {
  private Jvm() {}

  /** The process's errors come with its output. */
  static Process start(Program user, Class<?> main) throws IOException {
    return new ProcessBuilder(user.tuned().wrappedIn(main).commandLine())
        .redirectErrorStream(true)
        .start();
  }

  /** Drops all that the program will print, and returns the real standard output. */
  static PrintStream silence() {
    PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    System.setErr(System.out);
    return out;
  }
}
