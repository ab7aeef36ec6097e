package io.drpml.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.drpml.cli.launch.ExitStatus;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "sock | 'sock'. The commands are soak, report, run, bench, sim, replay, sweep, info, classpath",
        "soak,--bogus | Unknown option: '--bogus'. The options are --ranks, --duration,",
        "soak,--set,nope=1 | Unknown setting 'nope'. Did you mean",
        "soak,--set,eager_limit | should be in KEY=VALUE format",
        "soak,--faults,lose 5% | 'lose' is not a fault; the faults are partition, loss,",
        "soak,--faults,loss 150% | '150%' is not a rate from 0% to 100%",
        "soak,-n,2,--faults,0->2: loss 1% | names rank 2, but the ranks are 0 to 1",
        "soak,--transport,ib | 'ib' is not gm or tcp",
        "soak,--duration,10 | '10' is not a time such as",
        "soak,-n,0 | -n 0 is out of range: it must be from 1 to 1024",
        "soak,--seed,x | Bad value for seed: 'x' is not a whole number",
        "bench,ping | expected one of [PINGPONG, STREAM]",
        "bench,stream,--size,big | 'big' is not a size such as",
        "bench,stream,--seconds,0 | --seconds 0.0 is out of range",
        "sim,--network,latency 1ms | --network and --set are for a program",
        "sim,--set,Faults=loss 1%,Some | --set Faults is for a single run",
        "sim,--set,nope=1,Some | Unknown setting 'nope'",
        "run | Missing required parameter: 'MAIN",
        "run,Nowhere.java | There is no file Nowhere.java",
      })
  void badUsageGetsOneLineThatNamesItAndWhatIsAllowed(String arguments, String message) {
    StringWriter errors = new StringWriter();

    int status =
        Main.commandLine()
            .setErr(new PrintWriter(errors))
            .execute(Splitter.on(',').splitToList(arguments).toArray(String[]::new));

    assertThat(status).isEqualTo(ExitStatus.BAD_USAGE);
    assertThat(errors.toString()).startsWith("drpml: ").contains(message).hasLineCount(1);
  }
}
