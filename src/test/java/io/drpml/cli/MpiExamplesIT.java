package io.drpml.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MpiExamplesIT {
  private static final String FAULTS = "loss 15% corrupt 5% reorder 20% duplicate 5%";

  @ParameterizedTest
  @CsvSource({"Stencil, Heat", "ConjugateGradients, Solved in"})
  void anExampleGivesTheSameBitsOnACleanLinkUnderFaultsAndInTheSimulator(
      String example, String answer) throws Exception {
    String file = "examples/" + example + ".java";
    Drpml.Outcome clean = Drpml.run("run", "-n", "3", file);

    assertThat(clean.status()).as(clean.err()).isZero();
    assertThat(clean.out()).startsWith(answer).contains("digest");
    assertThat(Drpml.run("run", "-n", "3", "--faults", FAULTS, file)).isEqualTo(clean);
    assertThat(Drpml.run("run", "-n", "3", "--faults", FAULTS, "--transport", "sim", file))
        .isEqualTo(clean);
  }

  @ParameterizedTest
  @CsvSource({"pingpong, heap, p50_us", "stream, strided, mb_per_s"})
  void aBenchmarkRunsThroughMpi(String benchmark, String buffer, String field) throws Exception {
    Drpml.Outcome outcome =
        Drpml.run(
            "bench",
            benchmark,
            "--api=mpi",
            "--buffer",
            buffer,
            "--size=1KiB",
            "--seconds=0.2",
            "--warmup=0",
            "--json");

    assertThat(outcome.json().get(field).asDouble()).isPositive();
  }
}
