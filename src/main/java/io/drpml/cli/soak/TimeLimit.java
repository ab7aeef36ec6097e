package io.drpml.cli.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Comparators;
import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.Uninterruptibles;
import io.drpml.bootstrap.Daemons;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** When Slurm will end the job. */
final class TimeLimit {
  /** Room to finish the rounds under way, even if a rank is lost just then. */
  private static final Duration MARGIN = Duration.ofMinutes(1);

  private TimeLimit() {}

  /** Runs the action shortly before the limit, if there is one. Older Slurms must be asked. */
  static void watch(Map<String, String> variables, boolean mayAsk, Runnable action) {
    String job = variables.get("SLURM_JOB_ID");
    if (job == null) {
      return;
    }
    Daemons.start(
        "drpml-time-limit",
        () -> {
          String told = variables.get("SLURM_JOB_END_TIME");
          Long end = Longs.tryParse(told != null ? told : mayAsk ? askForEnd(job) : "");
          if (end != null) {
            Duration left = Duration.between(Instant.now(), Instant.ofEpochSecond(end));
            Uninterruptibles.sleepUninterruptibly(
                left.minus(Comparators.min(MARGIN, left.dividedBy(4))));
            action.run();
          }
        });
  }

  private static String askForEnd(String job) {
    ProcessBuilder squeue =
        new ProcessBuilder("squeue", "--noheader", "--jobs=" + job, "--format=%e")
            .redirectErrorStream(true);
    squeue.environment().put("SLURM_TIME_FORMAT", "%s");
    try (InputStream answer = squeue.start().getInputStream()) {
      return new String(answer.readAllBytes(), UTF_8).strip();
    } catch (IOException noSqueue) {
      return "";
    }
  }
}
