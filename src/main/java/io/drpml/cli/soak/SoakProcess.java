package io.drpml.cli.soak;

import com.google.common.io.MoreFiles;
import io.drpml.DrpmlException;
import io.drpml.Job;
import io.drpml.Settings;
import io.drpml.bootstrap.Signals;
import io.drpml.cli.Json;
import io.drpml.cli.launch.Complaint;
import io.drpml.cli.launch.ExitStatus;
import io.drpml.cli.launch.RankMain;
import io.drpml.cli.page.Text;
import io.drpml.cli.page.WholeFile;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The process around a {@link SoakRank}: its start, its signals, its output and its exit status.
 */
public final class SoakProcess {
  private static final String SUMMARY = ".summary";
  private static final PrintStream OUT = Text.inUtf8(System.out);
  private static final PrintStream LOG = Text.inUtf8(System.err);

  private SoakProcess() {}

  /** As a rank of a local job: {@code PLAN DIRECTORY}. It leaves its summary there. */
  public static void main(String[] arguments) {
    SoakPlan plan = Json.parse(arguments[0], SoakPlan.class);
    SoakRank rank =
        new SoakRank(plan, LOG, (summary, minority) -> leave(summary, plan, Path.of(arguments[1])));
    RankMain.exitExplained(
        joinAndRun(rank, Settings.defaults().withEnvironment(System.getenv()), false));
  }

  /** As a rank that a scheduler has started. Returns its exit status. */
  public static int runHere(SoakPlan plan, Settings settings) {
    SoakRank rank =
        new SoakRank(
            plan,
            LOG,
            (summary, minority) -> (minority ? LOG : OUT).println(format(summary, plan)));
    return joinAndRun(rank, settings, true);
  }

  /** Each side of a partition leaves a summary. The side that lost the fewest ranks knows most. */
  public static void printBestSummary(Path directory) throws IOException {
    Optional<Path> best =
        MoreFiles.listFiles(directory).stream()
            .filter(file -> file.toString().endsWith(SUMMARY))
            .sorted()
            .findFirst();
    if (best.isPresent()) {
      OUT.println(Files.readString(best.get()));
    }
  }

  /** A launched rank may get each signal twice, and leaves it to its launcher to insist. */
  private static int joinAndRun(SoakRank rank, Settings settings, boolean obeysSecondSignal) {
    Job job;
    try {
      job = Job.joinIgnoringVariables(settings);
    } catch (DrpmlException | IllegalArgumentException e) {
      return complain(e, ExitStatus.of(e, ExitStatus.BAD_USAGE));
    }
    Signals.handleStop(
        again -> {
          rank.stop();
          if (again && obeysSecondSignal) {
            job.abort(ExitStatus.LOST_PEER);
          }
        });
    TimeLimit.watch(
        System.getenv(),
        job.world().rank() == 0,
        () -> {
          LOG.println("The job's time limit is near, so the soak ends.");
          rank.stop();
        });
    try {
      return rank.run(job);
    } catch (IOException | IllegalArgumentException e) {
      return complain(e, ExitStatus.BAD_USAGE);
    } catch (DrpmlException e) {
      return complain(e, ExitStatus.of(e));
    }
  }

  private static int complain(Exception cause, int status) {
    LOG.println(Complaint.of(cause));
    return status;
  }

  private static void leave(Summary summary, SoakPlan plan, Path directory) {
    try {
      WholeFile.write(
          directory.resolve("%05d%s".formatted(summary.lostRanks().size(), SUMMARY)),
          format(summary, plan));
    } catch (IOException fullDisk) {
      OUT.println(format(summary, plan));
    }
  }

  private static String format(Summary summary, SoakPlan plan) {
    return plan.json() ? summary.json() : summary.text();
  }
}
