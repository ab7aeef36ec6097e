package io.drpml.cli.soak;

import com.google.common.base.Ascii;
import com.google.common.net.HostAndPort;
import io.drpml.Job;
import io.drpml.PeerFailedException;
import io.drpml.RankFailure;
import io.drpml.Setting;
import io.drpml.cli.metrics.MetricsEndpoint;
import io.drpml.cli.records.Ending;
import io.drpml.cli.records.RankInfo;
import io.drpml.cli.records.Recorder;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One rank of {@code drpml soak}, with its records and metrics. */
final class SoakRank {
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

  /** Ends the soak in good order. Any thread may call it. */
  void stop() {
    stopAsked = true;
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
}
