package io.drpml.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** Runs {@code bin/drpml} as a user would, on the JDK that runs the tests. */
final class Drpml {
  static final Path SCRIPT = Path.of("bin/drpml").toAbsolutePath();

  record Outcome(int status, String out, String err) {
    JsonNode json() throws IOException {
      assertThat(status).as(err).isZero();
      assertThat(out).hasLineCount(1);
      return new ObjectMapper().readTree(out);
    }
  }

  private Drpml() {}

  static ProcessBuilder command(String... arguments) {
    ProcessBuilder builder = new ProcessBuilder(Lists.asList(SCRIPT.toString(), arguments));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    return builder;
  }

  static Outcome run(String... arguments) throws Exception {
    return run(command(arguments));
  }

  /** Runs a shell script inside a wrapper. It has $DRPML, $JAR and the directory $WORK. */
  static Outcome runScript(Path work, String script, String... wrapper) throws Exception {
    ProcessBuilder builder =
        command()
            .command(Stream.concat(Stream.of(wrapper), Stream.of("bash", "-ec", script)).toList());
    builder
        .environment()
        .putAll(
            Map.of(
                "DRPML",
                SCRIPT.toString(),
                "JAR",
                Path.of("target/drpml.jar").toAbsolutePath().toString(),
                "WORK",
                work.toString()));
    return run(builder);
  }

  static Outcome run(ProcessBuilder command) throws Exception {
    Path out = Files.createTempFile("drpml-test", ".out");
    Path err = Files.createTempFile("drpml-test", ".err");
    Process process = command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      return new Outcome(process.waitFor(), Files.readString(out), Files.readString(err));
    } finally {
      process.destroy();
      Files.delete(out);
      Files.delete(err);
    }
  }
}
