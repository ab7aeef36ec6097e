package io.drpml.cli;

import io.drpml.cli.launch.ExitStatus;
import io.drpml.cli.page.Text;
import io.drpml.cli.records.RecordFormat;
import io.drpml.cli.report.Diagnosis;
import io.drpml.cli.report.SoakLog;
import io.drpml.cli.report.SoakPage;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneId;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "report",
    description = "Names the suspect paths of a running or ended soak, and writes DIR/report.html.")
final class ReportCommand implements Callable<Integer> {
  private static final int MAX_FINDINGS = 40;

  @Parameters(paramLabel = "DIR", description = "The directory of soak --out.")
  private Path directory = Path.of("");

  @Option(names = "--json", description = "Prints the verdict as one line of JSON.")
  private boolean json;

  @Option(
      names = "--ended",
      description = "The job is over, so a rank that has recorded no end was killed.")
  private boolean ended;

  @Override
  public Integer call() throws IOException {
    PrintStream out = Text.inUtf8(System.out);
    Clock clock = Clock.system(ZoneId.systemDefault());
    SoakLog soak = SoakLog.read(directory);
    Diagnosis verdict = Diagnosis.of(soak, clock, ended);
    if (json) {
      out.println(Json.line(verdict));
    } else {
      verdict.summary().forEach(out::println);
      verdict.notes().forEach(out::println);
      out.println(verdict.headline() + (verdict.findings(MAX_FINDINGS).isEmpty() ? "." : ":"));
      verdict.findings(MAX_FINDINGS).forEach(finding -> out.println("  " + finding));
    }
    Path page = directory.resolve(RecordFormat.PAGE);
    try {
      SoakPage.of(soak, verdict, clock.getZone()).write(page);
    } catch (IOException e) {
      // The disk that the soak has filled must not hide its verdict.
      System.err.println("drpml: cannot write " + page + ": " + e);
      return verdict.exitStatus() == ExitStatus.OK ? ExitStatus.BAD_USAGE : verdict.exitStatus();
    }
    if (!json) {
      out.println("Figures: " + page);
    }
    return verdict.exitStatus();
  }
}
