package io.drpml.cli.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import io.drpml.cli.launch.Program;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Starts one of the sweep's own main classes, with the user's classes and JVM options. */
final class Jvm {
  private Jvm() {}

  /** The process's errors come with its output. */
  static Process start(Program user, Class<?> main) throws IOException {
    List<String> words =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
    words.addAll(Program.builtIn(user.jvmOptions(), main).jvmOptions());
    Collections.addAll(
        words,
        "-cp",
        String.join(
            File.pathSeparator,
            Iterables.concat(user.classPath(), List.of(System.getProperty("java.class.path")))),
        main.getName(),
        user.mainClass());
    return new ProcessBuilder(words).redirectErrorStream(true).start();
  }

  /** Drops all that the program will print, and returns the real standard output. */
  static PrintStream silence() {
    PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    System.setErr(System.out);
    return out;
  }
}
