package io.drpml.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementTest {
  @ParameterizedTest
  @CsvSource({
    "DRPML_RANK=1 DRPML_SIZE=3 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=9, 1 of 3",
    "PMI_FD=5 PMI_RANK=1 PMI_SIZE=3 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=9, 1 of 3",
    "OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=3 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=9, 1 of 3",
    "SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=3 SLURM_NTASKS=9, 1 of 3",
    "JOB_COMPLETION_INDEX=1 DRPML_SIZE=3, 1 of 3",
    "SLURM_PROCID=0 SLURM_NTASKS=9,"
  })
  void theInnermostLauncherGivesThePlaceAndABatchScriptHasNone(String variables, String place) {
    assertThat(
            Placement.fromEnvironment(parse(variables))
                .map(found -> found.rank() + " of " + found.size()))
        .isEqualTo(Optional.ofNullable(place));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "JOB_COMPLETION_INDEX=1 | JOB_COMPLETION_INDEX is set, so DRPML_SIZE must be too",
        "DRPML_RANK=x DRPML_SIZE=2 | DRPML_RANK is 'x', which is not a whole number",
        "DRPML_RANK=2 DRPML_SIZE=2 | Rank 2 is not from 0 to 1",
        "DRPML_RANK=0 DRPML_SIZE=2 | DRPML_DIRECTORY or DRPML_COORDINATOR must say where",
        "DRPML_RANK=0 DRPML_SIZE=2 DRPML_COORDINATOR=head | 'head', which is not HOST:PORT"
      })
  void badVariablesAreNamed(String variables, String message) {
    assertThatThrownBy(() -> Placement.fromEnvironment(parse(variables)).orElseThrow().venue())
        .hasMessageContaining(message);
  }

  @Test
  void stepsOfOneSlurmJobMeetInDirectoriesOfTheirOwn() {
    Function<Integer, Venue> step =
        number ->
            Placement.fromEnvironment(
                    parse(
                        "HOME=/home/a SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=2 SLURM_JOB_ID=7 SLURM_STEP_ID="
                            + number))
                .orElseThrow()
                .venue();

    assertThat(step.apply(0)).isEqualTo(step.apply(0)).isNotEqualTo(step.apply(1));
    assertThat(step.apply(0).toString()).contains("/home/a/.drpml/");
  }

  private static Map<String, String> parse(String variables) {
    return Splitter.on(' ').withKeyValueSeparator('=').split(variables);
  }
}
