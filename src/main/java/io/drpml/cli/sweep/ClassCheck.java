package io.drpml.cli.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drpml.Job;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.cli.Json;
import io.drpml.cli.launch.Program;
import io.drpml.cli.sim.MainClass;
import io.drpml.mechanism.Mechanisms;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.LoggerFactory;

/** Checks the user's classes and JVM options before any run, in a JVM that has them. */
public final class ClassCheck {
  private static final String DIGEST = "digest ";

  private ClassCheck() {}

  /** Returns a digest of the code that the experiment runs. */
  static String check(Experiment experiment, Program user) throws IOException {
    if (user.mainClass().isEmpty()
        && user.jvmOptions().isEmpty()
        && mechanismClasses(experiment).isEmpty()) {
      return digest(experiment, "");
    }
    Process process = Jvm.start(user, ClassCheck.class);
    try (OutputStream in = process.getOutputStream()) {
      in.write(Json.line(experiment).getBytes(UTF_8));
    } catch (IOException e) {
      LoggerFactory.getLogger(ClassCheck.class)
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
      out.println(DIGEST + digest(experiment, arguments[0]));
    } catch (IllegalArgumentException | IOException | LinkageError e) {
      out.println(e instanceof IllegalArgumentException ? e.getMessage() : e);
    }
  }

  /** Of drpml too, since its version does not change with each edit. */
  private static String digest(Experiment experiment, String mainClass) throws IOException {
    Set<String> names = new HashSet<>(mechanismClasses(experiment));
    Collections.addAll(names, Job.class.getName(), mainClass);
    return CodeDigest.of(names, ClassLoader.getSystemClassLoader());
  }

  private static Set<String> mechanismClasses(Experiment experiment) {
    Set<String> names = new HashSet<>();
    for (Configuration configuration : experiment.configurations()) {
      Settings settings = configuration.settings();
      for (Setting<String> setting : Mechanisms.SETTINGS) {
        if (!setting.choices().contains(settings.get(setting))) {
          names.add(settings.get(setting));
        }
      }
    }
    return names;
  }
}
