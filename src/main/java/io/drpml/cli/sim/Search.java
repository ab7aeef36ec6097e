package io.drpml.cli.sim;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Futures;
import io.drpml.cli.Json;
import io.drpml.cli.launch.ExitStatus;
import io.drpml.cli.page.Text;
import io.drpml.faultinject.program.Main;
import io.drpml.faultinject.scenario.Action;
import io.drpml.faultinject.scenario.Chaos;
import io.drpml.faultinject.scenario.Generator;
import io.drpml.faultinject.scenario.Scenario;
import io.drpml.faultinject.scenario.Shrinker;
import io.drpml.faultinject.scenario.Subject;
import io.drpml.faultinject.scenario.Trial;
import io.drpml.transport.MonotonicClock;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code drpml sim}: one run for each seed, and the first failures shrunk and saved.
 *
 * @param base the text of the scenario to which each of a program's runs adds its faults
 * @param replayWith what follows the file's name in the command that replays it
 */
public record Search(
    long firstSeed,
    long runs,
    int threads,
    String base,
    boolean crashes,
    String out,
    boolean json,
    List<String> replayWith)
    implements Task {
  private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(2);

  private record Summary(
      long runs,
      long failures,
      String digest,
      double seconds,
      Map<String, Long> reached,
      List<String> saved) {}

  @Override
  public int run(@Nullable Main program) throws IOException, InterruptedException {
    PrintStream output = System.out;
    PrintStream errors = System.err;
    // Thousands of runs of a program would bury the result under what they print.
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    System.setErr(new PrintStream(OutputStream.nullOutputStream()));
    try {
      return search(program == null ? Subject.MESSAGES : Subject.of(program), output, errors);
    } finally {
      System.setOut(output);
      System.setErr(errors);
    }
  }

  private int search(Subject subject, PrintStream output, PrintStream errors)
      throws IOException, InterruptedException {
    long startNanos = MonotonicClock.nowNanos();
    Findings findings = runAll(trials(subject), errors);
    double seconds = (MonotonicClock.nowNanos() - startNanos) / 1e9;
    PrintStream people = json ? errors : output;
    if (!json) {
      output.printf(
          Locale.ROOT,
          "%,d runs in %.1f s, %,d failed; digest %s%n%nRuns that reached each rare path:%n",
          findings.runs(),
          seconds,
          findings.failures(),
          findings.digest());
      findings
          .reached()
          .forEach((name, count) -> output.printf(Locale.ROOT, "%,11d  %s%n", count, name));
    }
    List<String> saved = new ArrayList<>();
    for (Map.Entry<Long, Trial> failure : findings.firstFailures().entrySet()) {
      Trial smallest = Shrinker.shrink(subject, failure.getValue());
      Path file = save(failure.getKey(), smallest);
      saved.add(file.toString());
      people.printf(
          "%nSeed %s fails, and shrinks to:%n%n%s%n%s%nTo see it again: %s%n",
          failure.getKey(),
          smallest.scenario().toString().indent(4),
          smallest.verdict(),
          "drpml replay "
              + Text.shellWords(Lists.asList(file.toString(), replayWith.toArray(String[]::new))));
    }
    if (json) {
      output.println(
          Json.line(
              new Summary(
                  findings.runs(),
                  findings.failures(),
                  findings.digest(),
                  seconds,
                  findings.reached(),
                  saved)));
    }
    return findings.failures() == 0 ? ExitStatus.OK : ExitStatus.WRONG;
  }

  private Findings runAll(LongFunction<Trial> trials, PrintStream progress)
      throws InterruptedException {
    Findings findings = new Findings();
    AtomicLong taken = new AtomicLong();
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    Runnable worker =
        () -> {
          for (long run; (run = taken.getAndIncrement()) < runs; ) {
            findings.add(firstSeed + run, trials.apply(firstSeed + run));
          }
        };
    List<Future<?>> workers =
        Stream.<Future<?>>generate(() -> pool.submit(worker)).limit(threads).toList();
    pool.shutdown();
    for (long waits = 1;
        !pool.awaitTermination(PROGRESS_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
        waits++) {
      long done = findings.runs();
      progress.printf(
          Locale.ROOT,
          "%,d of %,d seeds, %,d failed, %,d a second%n",
          done,
          runs,
          findings.failures(),
          done / (waits * PROGRESS_INTERVAL.toSeconds()));
    }
    workers.forEach(Futures::getUnchecked);
    return findings;
  }

  private LongFunction<Trial> trials(Subject subject) {
    Scenario scenario = Scenario.parse(base);
    return subject.isProgram()
        ? seed -> Generator.tryProgram(seed, scenario, subject, actions())
        : Generator::tryMessages;
  }

  /** A program sends few frames, so crashes are as likely as all other faults together. */
  private List<Action> actions() {
    return Stream.concat(
            Chaos.HIDDEN.stream(),
            Collections.nCopies(crashes ? Chaos.HIDDEN.size() : 0, Action.CRASH).stream())
        .toList();
  }

  /** A file that is there may have been edited, so it is never replaced. */
  private Path save(long seed, Trial failure) throws IOException {
    Path file = Path.of(out, "seed-" + seed + ".scenario");
    for (int copy = 2; Files.exists(file); copy++) {
      file = Path.of(out, "seed-" + seed + "-" + copy + ".scenario");
    }
    failure.scenario().save(file, failure.verdict());
    return file;
  }
}
