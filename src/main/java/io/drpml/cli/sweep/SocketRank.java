package io.drpml.cli.sweep;

import io.drpml.Job;
import io.drpml.bootstrap.Placement;
import io.drpml.cli.Json;
import io.drpml.cli.launch.ExitStatus;
import io.drpml.cli.launch.RankMain;
import io.drpml.cli.page.WholeFile;
import io.drpml.cli.sim.MainClass;
import io.drpml.faultinject.check.Payloads;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One rank of a run on real sockets. However it ends, it leaves a report in the run's directory.
 */
public final class SocketRank {
  static final String RUN = "run.json";

  private static volatile @Nullable Job joined;
  private static volatile @Nullable Result failure;

  /** There is a tally if the rank joined its job, and a failure if it threw. */
  record Report(@Nullable Tally tally, @Nullable Result failure) {}

  private SocketRank() {}

  /** {@code DIRECTORY MAIN_CLASS} */
  public static void main(String[] arguments) throws IOException {
    var unused = Jvm.silence();
    System.setIn(InputStream.nullInputStream());
    Path directory = Path.of(arguments[0]);
    Run run = Json.parse(Files.readString(directory.resolve(RUN)), Run.class);
    int rank = Placement.fromEnvironment(System.getenv()).orElseThrow().rank();
    Job.onJoin(job -> joined = job);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> report(reportFile(directory, rank))));
    try {
      play(run, directory, arguments[1]);
    } catch (Throwable e) {
      failure = Result.unmeasured(RunOutcome.of(e), "Rank " + rank + " threw " + e);
      RankMain.exitExplained(ExitStatus.WRONG);
    }
  }

  /** A rank that was killed has left none. */
  static List<Report> reportsIn(Path directory, int ranks) throws IOException {
    List<Report> reports = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      if (Files.exists(reportFile(directory, rank))) {
        reports.add(Json.parse(Files.readString(reportFile(directory, rank)), Report.class));
      }
    }
    return reports;
  }

  private static void play(Run run, Path directory, String mainClass) throws Throwable {
    Configuration configuration = run.configuration();
    if (configuration.workload() == Workload.PROGRAM) {
      // It stays open, for threads that the program leaves running.
      new MainClass(List.of(), mainClass, configuration.arguments()).run();
      return;
    }
    Payloads payloads = new Payloads(run.seed(), configuration.bytes());
    Logbook logbook = Logbook.inDirectory(configuration, directory);
    try (Job job = Job.join()) {
      new Exercise(job.world(), configuration, payloads, logbook, System::nanoTime).run();
    }
  }

  private static void report(Path file) {
    Tally tally =
        Optional.ofNullable(joined)
            .map(job -> Tally.of(job.counters(), job::injected, job.closedAt().orElseGet(job::now)))
            .orElse(null);
    try {
      WholeFile.write(file, Json.line(new Report(tally, failure)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path reportFile(Path directory, int rank) {
    return directory.resolve(rank + ".json");
  }
}
