package io.drpml.cli.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.drpml.cli.Json;
import io.drpml.cli.launch.Program;
import io.drpml.cli.sim.MainClass;
import io.drpml.mechanism.Mechanisms;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.slf4j.LoggerFactory;

/** Checks the user's classes and JVM options before any run, in a JVM that has them. */
public final class Preflight {
  private static final String DIGEST = "digest ";

  private Preflight() {}

  /** Returns a digest of the classes and the source file that the experiment names. */
  static String check(Experiment experiment, Program user) throws IOException {
    Process process = Jvm.start(user, Preflight.class);
    try (OutputStream in = process.getOutputStream()) {
      in.write(Json.line(experiment).getBytes(UTF_8));
    } catch (IOException e) {
      LoggerFactory.getLogger(Preflight.class)
          .debug("The JVM has ended, and its output says why", e);
    }
    String said = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    return said.lines()
        .filter(line -> line.startsWith(DIGEST))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(said))
        .substring(DIGEST.length());
  }

  /** {@code MAIN_CLASS}, which may be empty. The experiment comes on standard input. */
  public static void main(String[] arguments) throws IOException {
    PrintStream out = Jvm.silence();
    Experiment experiment =
        Json.parse(new String(System.in.readAllBytes(), UTF_8), Experiment.class);
    try {
      experiment.configurations().forEach(each -> Mechanisms.of(each.settings()));
      if (!arguments[0].isEmpty()) {
        new MainClass(List.of(), arguments[0], List.of()).close();
      }
      out.println(DIGEST + digest(experiment));
    } catch (IllegalArgumentException | IOException | LinkageError e) {
      out.println(e instanceof IllegalArgumentException ? e.getMessage() : e);
    }
  }

  private static String digest(Experiment experiment) throws IOException {
    Hasher hasher = Hashing.sha256().newHasher();
    SortedSet<String> names = new TreeSet<>(experiment.fixed().values());
    experiment.varied().forEach(each -> names.addAll(each.values()));
    for (String main : Iterables.limit(experiment.program(), 1)) {
      if (main.endsWith(".java")) {
        hasher.putBytes(Files.readAllBytes(Path.of(main)));
      }
      names.add(main);
    }
    for (String name : names) {
      URL code = ClassLoader.getSystemResource(name.replace('.', '/') + ".class");
      if (code != null) {
        hasher.putBytes(com.google.common.io.Resources.toByteArray(code));
      }
    }
    return hasher.hash().toString();
  }
}
