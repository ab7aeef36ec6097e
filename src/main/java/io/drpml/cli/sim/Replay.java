package io.drpml.cli.sim;

import com.google.common.io.MoreFiles;
import io.drpml.cli.Json;
import io.drpml.cli.launch.ExitStatus;
import io.drpml.faultinject.diagram.SequenceDiagram;
import io.drpml.faultinject.program.Main;
import io.drpml.faultinject.scenario.Fault;
import io.drpml.faultinject.scenario.Scenario;
import io.drpml.faultinject.scenario.Subject;
import io.drpml.faultinject.scenario.Trial;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * {@code drpml replay}.
 *
 * @param scenario the text, since its file may be a pipe that only the launcher can read
 */
public record Replay(String scenario, @Nullable String diagram, boolean json) implements Task {
  private record Summary(
      boolean passed,
      List<String> violations,
      int frames,
      int faultsApplied,
      List<String> faultsUnused,
      String digest) {}

  @Override
  public int run(@Nullable Main program) throws IOException {
    Scenario parsed = Scenario.parse(scenario);
    PrintStream output = System.out;
    if (json) {
      System.setOut(System.err);
    }
    Trial trial = (program == null ? Subject.MESSAGES : Subject.of(program)).run(parsed);
    Set<Fault> struck = Set.copyOf(trial.scenario().faults());
    Summary summary =
        new Summary(
            !trial.failed(),
            trial.violations(),
            trial.trace().flights().size(),
            struck.size(),
            parsed.faults().stream()
                .filter(fault -> !struck.contains(fault))
                .map(Fault::toString)
                .toList(),
            HexFormat.of().toHexDigits(trial.digest()));
    if (json) {
      output.println(Json.line(summary));
    } else {
      output.printf(
          "%s: %s frames, %s of %s faults struck; digest %s%n",
          trial.failed() ? "FAILED" : "Passed",
          summary.frames(),
          struck.size(),
          parsed.faults().size(),
          summary.digest());
      summary.faultsUnused().forEach(fault -> output.println("Never struck: " + fault));
      trial.violations().forEach(output::println);
    }
    if (diagram != null) {
      MoreFiles.createParentDirectories(Path.of(diagram));
      Files.writeString(Path.of(diagram), SequenceDiagram.svg(trial));
    }
    return trial.failed() ? ExitStatus.WRONG : ExitStatus.OK;
  }
}
