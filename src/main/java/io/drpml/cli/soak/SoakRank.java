package io.drpml.cli.soak;

import io.drpml.Job;
import io.drpml.Setting;
import io.drpml.cli.launch.ExitStatus;
import io.drpml.cli.launch.RankMain;
import java.io.PrintStream;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One rank of {@code drpml soak}: {@code DURATION JSON}. Rank 0 prints for the whole job. */
public final class SoakRank {
  /** Keeps the log of a soak of days to this many lines. */
  private static final int MAX_PROGRESS_LINES = 1000;

  private final Job job;
  private final PrintStream log;
  private final long secondsPerLine;
  private long linesShown;
  private @Nullable Report latest;

  private SoakRank(Job job, Duration duration, PrintStream log) {
    this.job = job;
    this.log = log;
    secondsPerLine = Math.max(1, duration.toSeconds() / MAX_PROGRESS_LINES);
  }

  public static void main(String[] arguments) {
    int status;
    try (Job job = Job.join()) {
      status =
          run(
              job,
              Duration.parse(arguments[0]),
              Boolean.parseBoolean(arguments[1]),
              System.out,
              System.err);
    }
    RankMain.exitExplained(status);
  }

  /** Returns the rank's exit status. */
  static int run(Job job, Duration duration, boolean json, PrintStream out, PrintStream log) {
    SoakRank rank = new SoakRank(job, duration, log);
    new Soak(job, violation -> log.println("WRONG " + violation)).run(duration, rank::onRound);
    if (rank.latest == null) {
      return ExitStatus.OK;
    }
    out.println(json ? rank.latest.json() : rank.latest.summary());
    return rank.latest.exitStatus();
  }

  private void onRound(Duration elapsed, Totals totals) {
    latest = new Report(job.world().size(), job.settings().get(Setting.TRANSPORT), elapsed, totals);
    if (elapsed.toSeconds() / secondsPerLine > linesShown) {
      linesShown = elapsed.toSeconds() / secondsPerLine;
      log.println(latest.progressLine());
    }
  }
}
