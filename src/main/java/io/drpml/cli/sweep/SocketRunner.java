package io.drpml.cli.sweep;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.drpml.cli.Json;
import io.drpml.cli.launch.Launcher;
import io.drpml.cli.launch.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Does each run in new processes, on real sockets. Closing it stops every child of this JVM. */
final class SocketRunner implements Runner {
  private final Program user;
  private final Path scratch;
  private volatile @Nullable Launcher launcher;

  SocketRunner(Program user, Path scratch) {
    this.user = user;
    this.scratch = scratch;
  }

  @Override
  public Result run(Run run) throws IOException, InterruptedException {
    Configuration configuration = run.configuration();
    Path directory = Files.createTempDirectory(scratch, "run");
    Files.writeString(directory.resolve(SocketRank.RUN), Json.line(run));
    Logbook logbook = Logbook.inDirectory(configuration, directory);
    Program program = configuration.workload() == Workload.PROGRAM ? user : user.tuned();
    Optional<Launcher.Exit> failure;
    try (Launcher ranks = new Launcher()) {
      launcher = ranks;
      failure =
          ranks.run(
              configuration.ranks(),
              run.settings(),
              program.wrappedIn(SocketRank.class, directory.toString()));
    }
    List<SocketRank.Report> reports = SocketRank.reportsIn(directory, configuration.ranks());
    MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    Result verdict =
        failure.map(exit -> explain(exit, reports)).orElse(Result.unmeasured(RunOutcome.OK, ""));
    return reports.stream()
        .flatMap(report -> Stream.ofNullable(report.tally()))
        .reduce(Tally::plus)
        .map(tally -> Result.of(configuration, verdict.ending(), verdict.detail(), tally, logbook))
        .orElse(verdict);
  }

  @Override
  public void close() {
    Launcher ranks = launcher;
    if (ranks != null) {
      ranks.close();
    }
  }

  /** A rank that lost its peer may only have seen the effect of another's failure. */
  private static Result explain(Launcher.Exit exit, List<SocketRank.Report> reports) {
    if (!exit.explained()) {
      return Result.unmeasured(
          RunOutcome.EXITED, "Rank " + exit.rank() + " ended with status " + exit.status() + ".");
    }
    return reports.stream()
        .flatMap(report -> Stream.ofNullable(report.failure()))
        .min(Comparator.comparing(Result::ending))
        .orElse(Result.unmeasured(RunOutcome.ERROR, "Rank " + exit.rank() + " failed."));
  }
}
