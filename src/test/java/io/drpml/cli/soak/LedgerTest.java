package io.drpml.cli.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.LocalJobs;
import io.drpml.RankFailure;
import io.drpml.Settings;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class LedgerTest {
  @Test
  void aRankThatExitedUnheardLeavesNoFailedPath() throws Exception {
    LocalJobs.run(
        3,
        Settings.defaults(),
        UnaryOperator.identity(),
        job -> {
          job.world().barrier();
          if (job.world().rank() == 0) {
            Ledger ledger =
                new Ledger(job, new PrintStream(OutputStream.nullOutputStream()), Optional.empty());
            ledger.onLost(1, RankFailure.Sign.GONE, "refused");
            ledger.onLost(2, RankFailure.Sign.SILENT, "silent");
            job.paths().stream()
                .filter(path -> path.peer() != 0)
                .forEach(path -> ledger.onPreflightFailed(path, "nothing arrives"));

            assertThat(ledger.totals().failedPaths())
                .singleElement()
                .asString()
                .contains("(rank 2) →");
          }
        });
  }
}
