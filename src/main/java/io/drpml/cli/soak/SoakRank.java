package io.drpml.cli.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.io.MoreFiles;
import com.google.common.net.HostAndPort;
import io.drpml.DrpmlException;
import io.drpml.Job;
import io.drpml.PeerFailedException;
import io.drpml.RankFailure;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.bootstrap.Signals;
import io.drpml.cli.Json;
import io.drpml.cli.launch.Complaint;
import io.drpml.cli.launch.ExitStatus;
import io.drpml.cli.launch.RankMain;
import io.drpml.cli.metrics.MetricsEndpoint;
import io.drpml.cli.records.Ending;
import io.drpml.cli.records.RankInfo;
import io.drpml.cli.records.Recorder;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One rank of {@code drpml soak}, with its signals, records and metrics. */
public final class SoakRank {
  private final SoakPlan plan;
  private final PrintStream log;
  private final Teller teller;
  private volatile boolean stopAsked;

  /** Takes the summary of the lowest rank that is left, as far as that rank can tell. */
  interface Teller {
    /** A minority has lost touch with more ranks than it has, and they may speak for themselves. */
    void tell(Summary summary, boolean minority);
  }

  SoakRank(SoakPlan plan, PrintStream log, Teller teller) {
    this.plan = plan;
    this.log = log;
    this.teller = teller;
  }

  /** As a rank of a local job: {@code PLAN DIRECTORY}. It leaves its summary there. */
  public static void main(String[] arguments) {
    SoakPlan plan = Json.parse(arguments[0], SoakPlan.class);
    SoakRank rank =
        new SoakRank(
            plan,
            inUtf8(System.err),
            (summary, minority) -> leave(summary, plan, Path.of(arguments[1])));
    RankMain.exitExplained(
        rank.joinAndRun(Settings.defaults().withEnvironment(System.getenv()), false));
  }

  /** As a rank that a scheduler has started. Returns its exit status. */
  public static int runHere(SoakPlan plan, Settings settings) {
    return new SoakRank(
            plan,
            inUtf8(System.err),
            (summary, minority) ->
                inUtf8(minority ? System.err : System.out).println(format(summary, plan)))
        .joinAndRun(settings, true);
  }

  /** Each side of a partition leaves a summary. The side that lost the fewest ranks knows most. */
  public static void printBestSummary(Path directory) throws IOException {
    Optional<Path> best =
        MoreFiles.listFiles(directory).stream()
            .filter(file -> file.toString().endsWith(".summary"))
            .sorted()
            .findFirst();
    if (best.isPresent()) {
      inUtf8(System.out).println(Files.readString(best.get()));
    }
  }

  /** A launched rank may get each signal twice, and leaves it to its launcher to insist. */
  private int joinAndRun(Settings settings, boolean obeysSecondSignal) {
    Job job;
    try {
      job = Job.joinIgnoringVariables(settings);
    } catch (DrpmlException | IllegalArgumentException e) {
      return complain(e, ExitStatus.of(e, ExitStatus.BAD_USAGE));
    }
    AtomicBoolean signalled = new AtomicBoolean();
    for (String signal : List.of("TERM", "INT")) {
      Signals.handle(
          signal,
          () -> {
            stopAsked = true;
            if (signalled.getAndSet(true) && obeysSecondSignal) {
              job.abort(ExitStatus.LOST_PEER);
            }
          });
    }
    TimeLimit.watch(
        System.getenv(),
        job.world().rank() == 0,
        () -> {
          log.println("The job's time limit is near, so the soak ends.");
          stopAsked = true;
        });
    try {
      return run(job);
    } catch (IOException | IllegalArgumentException e) {
      return complain(e, ExitStatus.BAD_USAGE);
    } catch (DrpmlException e) {
      return complain(e, ExitStatus.of(e));
    }
  }

  /** Closes the job, and returns the rank's exit status. */
  int run(Job job) throws IOException {
    Optional<Recorder> recorder = openRecords(job);
    Ledger ledger = new Ledger(job, log, recorder);
    ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor();
    try (MetricsEndpoint unusedMetrics = serveMetrics(job, ledger)) {
      recorder.ifPresent(
          records -> {
            var unused =
                sampler.scheduleWithFixedDelay(
                    () -> records.sample(ledger.sample()), 0, 1, TimeUnit.SECONDS);
          });
      Soak soak = new Soak(job, plan, ledger, log);
      Summary summary = soak.run(() -> stopAsked);
      if (summary.isToldBy(job.world().rank())) {
        long silent =
            job.failures().stream()
                .filter(failure -> failure.sign() != RankFailure.Sign.GONE)
                .count();
        teller.tell(summary, silent > job.world().size() - summary.lostRanks().size());
      }
      close(job);
      recorder.ifPresent(
          records ->
              records.finish(
                  ledger.sample(), soak.wasStopped() ? Ending.STOPPED : Ending.FINISHED, ""));
      return summary.exitStatus();
    } catch (RuntimeException e) {
      recorder.ifPresent(
          records ->
              records.finish(ledger.sample(), Ending.FAILED, String.valueOf(e.getMessage())));
      throw e;
    } finally {
      sampler.shutdown();
    }
  }

  private Optional<Recorder> openRecords(Job job) throws IOException {
    if (plan.out() == null) {
      return Optional.empty();
    }
    int rank = job.world().rank();
    RankInfo info =
        new RankInfo(
            job.id(),
            rank,
            job.world().size(),
            job.hostOf(rank),
            "pattern " + Ascii.toLowerCase(plan.pattern().name()) + ", settings " + job.settings(),
            !job.settings().get(Setting.FAULTS).isEmpty());
    return Optional.of(
        Recorder.open(
            Path.of(plan.out()),
            info,
            warning -> log.println("drpml: rank " + rank + ": " + warning)));
  }

  /** The ranks of a host take consecutive ports. */
  private @Nullable MetricsEndpoint serveMetrics(Job job, Ledger ledger) {
    if (plan.metrics() == null) {
      return null;
    }
    HostAndPort first = HostAndPort.fromString(plan.metrics());
    int rank = job.world().rank();
    long before =
        IntStream.range(0, rank)
            .filter(other -> job.hostOf(other).equals(job.hostOf(rank)))
            .count();
    try {
      return new MetricsEndpoint(
          new InetSocketAddress(first.getHost(), first.getPort() + (int) before), ledger::sample);
    } catch (IOException e) {
      log.println(
          "drpml: rank " + rank + ": " + e.getMessage() + ". The soak goes on without them.");
      return null;
    }
  }

  private static void close(Job job) {
    try {
      job.close();
    } catch (PeerFailedException e) {
      LoggerFactory.getLogger(SoakRank.class)
          .debug("A rank that was lost, or has all it needs, left a send unfinished", e);
    }
  }

  private int complain(Exception cause, int status) {
    log.println(Complaint.of(cause));
    return status;
  }

  private static void leave(Summary summary, SoakPlan plan, Path directory) {
    try {
      Path draft =
          Files.writeString(Files.createTempFile(directory, "", ".draft"), format(summary, plan));
      Files.move(
          draft,
          directory.resolve("%05d.summary".formatted(summary.lostRanks().size())),
          StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException fullDisk) {
      inUtf8(System.out).println(format(summary, plan));
    }
  }

  private static String format(Summary summary, SoakPlan plan) {
    return plan.json() ? summary.json() : summary.text();
  }

  /** A batch job's locale is often C, in which Java would write each arrow as a question mark. */
  private static PrintStream inUtf8(PrintStream stream) {
    return new PrintStream(stream, true, UTF_8);
  }
}
