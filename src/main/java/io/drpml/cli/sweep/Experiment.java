package io.drpml.cli.sweep;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import io.drpml.Quantities;
import io.drpml.Setting;
import io.drpml.cli.launch.Program;
import io.drpml.cli.page.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * All that decides a sweep's results. It is saved beside them, as sweep.json.
 *
 * @param fixed the parameters that all runs share
 * @param varied in the order given: the first is the plots' x axis, and the second their lines
 * @param program a main class or source file, and its arguments; or nothing
 * @param timeLimit of each run, on the wall clock
 */
public record Experiment(
    Map<String, String> fixed,
    List<Varied> varied,
    int seeds,
    List<String> program,
    String classPath,
    List<String> jvmOptions,
    String timeLimit) {

  public static final String DEFAULT_TIME_LIMIT = "1m";

  private static final int MAX_RUNS = 100_000;

  /**
   * Refuses whatever would keep a run from starting, unless it takes the user's classes to tell.
   */
  public Experiment checked() {
    checkArgument(seeds >= 1, "--seeds %s is out of range: it must be at least 1", seeds);
    checkArgument(!wallLimit().isZero(), "--time-limit must be above 0");
    double runs =
        varied.stream().mapToDouble(each -> each.values().size()).reduce(seeds, (a, b) -> a * b);
    checkArgument(
        runs <= MAX_RUNS, "That is %s runs, and a sweep has at most %s", (long) runs, MAX_RUNS);
    Set<String> names = new HashSet<>(fixed.keySet());
    for (Varied each : varied) {
      checkArgument(
          !each.name().equals(Setting.SEED.name()),
          "Seeds are varied with --seeds N, from --seed on");
      checkArgument(names.add(each.name()), "%s is varied, and also given elsewhere", each.name());
    }
    List<Configuration> all = configurations();
    names.forEach(name -> Parameters.checkUsed(name, all));
    all.forEach(Configuration::check);
    checkArgument(
        program.isEmpty() || all.stream().anyMatch(each -> each.workload() == Workload.PROGRAM),
        "No run would use the program %s; add the workload 'program'",
        String.join(" ", program));
    return this;
  }

  /** The last varied parameter changes fastest. */
  List<Configuration> configurations() {
    return Lists.cartesianProduct(Lists.transform(varied, Varied::values)).stream()
        .map(this::configuration)
        .toList();
  }

  /** Takes a value for each varied parameter. */
  Configuration configuration(List<String> values) {
    Map<String, String> all = new LinkedHashMap<>(fixed);
    for (int i = 0; i < values.size(); i++) {
      all.put(varied.get(i).name(), values.get(i));
    }
    return new Configuration(all, program);
  }

  /** Seed after seed, so that a machine's drift is spread over all configurations. */
  List<Run> runs() {
    List<Run> runs = new ArrayList<>();
    List<Configuration> all = configurations();
    long firstSeed = all.get(0).settings().get(Setting.SEED);
    for (int i = 0; i < seeds; i++) {
      for (Configuration configuration : all) {
        runs.add(new Run(runs.size(), firstSeed + i, configuration));
      }
    }
    return runs;
  }

  Duration wallLimit() {
    return Quantities.parseDuration(timeLimit);
  }

  Experiment withSeeds(int count) {
    return new Experiment(fixed, varied, count, program, classPath, jvmOptions, timeLimit);
  }

  /** For a shell. It includes what came from DRPML_* variables. */
  String command(Path out) {
    List<String> words = new ArrayList<>(List.of("drpml", "sweep"));
    varied.forEach(each -> Collections.addAll(words, "--vary", each.asTyped()));
    new TreeMap<>(fixed)
        .forEach((name, value) -> Collections.addAll(words, "--set", name + "=" + value));
    jvmOptions.forEach(option -> words.add("--jvm-option=" + option));
    if (!timeLimit.equals(DEFAULT_TIME_LIMIT)) {
      Collections.addAll(words, "--time-limit", timeLimit);
    }
    Collections.addAll(words, "--seeds", String.valueOf(seeds), "--out", out.toString());
    words.addAll(Program.asTyped(classPath, program));
    return Text.shellWords(words);
  }
}
