package io.drpml;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Short seeded runs of Jazzer. With {@code -Dfuzz.seconds=600}, each target runs that long on a new
 * seed.
 */
class FuzzIT {
  @ParameterizedTest
  @CsvSource({
    "engine.FrameFuzzer, 1500",
    "transport.tcp.FramerFuzzer, 5000",
    "transport.tcp.HandshakeFuzzer, 3000",
    "faultinject.PlanFuzzer, 10000"
  })
  @Timeout(value = 1, unit = TimeUnit.DAYS)
  void findsNoFault(String target, int runs) throws Exception {
    Path findings = Files.createDirectories(Path.of("target/fuzz"));
    Path log = findings.resolve(target + ".log");
    Integer seconds = Integer.getInteger("fuzz.seconds");

    int status =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=io.drpml." + target,
                "--instrumentation_includes=io.drpml.**",
                "--reproducer_path=" + findings,
                "-artifact_prefix=" + findings + "/",
                "-timeout=60",
                "-len_control=0",
                "-max_len=600",
                seconds == null ? "-runs=" + runs : "-max_total_time=" + seconds,
                seconds == null ? "-seed=1" : "-seed=0")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start()
            .waitFor();

    String output = Files.readString(log, StandardCharsets.ISO_8859_1);
    assertThat(status).as(output.substring(Math.max(0, output.length() - 4000))).isZero();
    assertThat(output).containsPattern("DONE +cov: \\d{3,}");
  }
}
