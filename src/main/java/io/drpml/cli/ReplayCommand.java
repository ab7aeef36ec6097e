package io.drpml.cli;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import io.drpml.Settings;
import io.drpml.cli.sim.Replay;
import io.drpml.faultinject.scenario.Scenario;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "replay",
    description = "Reruns a saved scenario, and can draw it. Ends with 1 if it fails.")
final class ReplayCommand implements Callable<Integer> {
  /** A hundred times a large scenario as drawn, before it is shrunk. */
  private static final int MAX_FILE_BYTES = 8 << 20;

  @Option(names = "--diagram", paramLabel = "FILE.svg", description = "Writes a sequence diagram.")
  private @Nullable String diagram;

  @Option(names = "--json", description = "Prints the result as one line of JSON.")
  private boolean json;

  @Mixin private ProgramOptions options = new ProgramOptions();

  @Parameters(index = "0", paramLabel = "FILE", description = "The scenario.")
  private Path file = Path.of("");

  @Parameters(
      index = "1..*",
      paramLabel = "MAIN|FILE.java ARGS",
      description =
          "The program, if the scenario was made for one. Put -- before arguments that start with a dash.")
  private List<String> program = new ArrayList<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    checkArgument(
        diagram == null || Ascii.toLowerCase(diagram).endsWith(".svg"),
        "--diagram %s must end in .svg",
        diagram);
    Scenario scenario = read();
    checkArgument(
        !scenario.sends().isEmpty() || !program.isEmpty(),
        "%s sends no messages, so it needs its program: drpml replay %s MAIN|FILE.java",
        file,
        file);
    checkArgument(
        scenario.sends().isEmpty() || program.isEmpty(),
        "%s has messages of its own, and so takes no program",
        file);
    return options.launch(
        new Replay(scenario.toString(), diagram, json), Settings.defaults(), program);
  }

  private Scenario read() throws IOException {
    checkArgument(Files.exists(file) && !Files.isDirectory(file), "There is no file %s", file);
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
      checkArgument(
          bytes.length <= MAX_FILE_BYTES, "it is over the limit of %s MiB", MAX_FILE_BYTES >> 20);
      String text = new String(bytes, UTF_8);
      checkArgument(text.indexOf(0) < 0, "it is not UTF-8 text");
      return Scenario.parse(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
    }
  }
}
