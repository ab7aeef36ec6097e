package io.drpml.cli.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.Setting;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExperimentTest {
  static Experiment varying(int seeds, Map<String, String> fixed, String... varied) {
    return new Experiment(
        fixed,
        Stream.of(varied).map(Varied::parse).toList(),
        seeds,
        List.of(),
        ".",
        List.of(),
        "1m");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "los=1% | Unknown parameter 'los'. Did you mean 'loss'?",
        "eagerlimit=1KiB | Did you mean 'eager_limit'?",
        "workload=stream,pinpong | Did you mean 'pingpong'?",
        "recovery=selective,gobackn | 'go-back-n'",
        "transport=sim,simm | 'sim'",
        "loss=1%,150% | '150%' is not a rate",
        "loss=1%,5 | '5' is not a rate",
        "size=1KiB,1TiB | '1TiB' is not a size",
        "size=1GiB | from 0 to 256MiB",
        "ranks=2,1 | '1' is not a whole number from 2",
        "messages=0 | '0' is not a whole number from 1",
        "loss | is not NAME=VALUE",
        "loss=1%,,2% | has an empty value",
        "loss=1%,1% | has a value twice",
        "loss=\"1% | quotes",
        "seed=1,2 | --seeds",
        "burst=1,8 | needs a loss rate",
        "workload=program | needs a main class",
        "flip=1% | covers no TCP rail",
        "faults=0->2: loss 1% | names rank 2",
      })
  void aBadNameOrValueIsRefusedWithTheNearestValidOne(String varied, String message) {
    assertThatThrownBy(() -> varying(1, Map.of(), varied).checked())
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aGridTooLargeToRunIsRefusedBeforeItIsMade() {
    String thousand =
        IntStream.range(2, 1002).mapToObj(String::valueOf).collect(Collectors.joining(","));

    assertThatThrownBy(
            () ->
                varying(
                        1000,
                        Map.of(),
                        "size=" + thousand,
                        "ranks=" + thousand,
                        "messages=" + thousand,
                        "eager_limit=" + thousand)
                    .checked())
        .hasMessageContaining("at most 100000");
  }

  @Test
  void faultsAndPlaceholdersMakeOnePlan() {
    Experiment experiment =
        varying(
                1,
                Map.of("faults", "0->1: corrupt {corrupt} {shape}"),
                " Drop = 1% , 2%",
                "corrupt=3%",
                "shape=swap")
            .checked();

    assertThat(experiment.configurations())
        .extracting(each -> each.settings().get(Setting.FAULTS))
        .containsExactly("loss 1%; 0->1: corrupt 3% swap", "loss 2%; 0->1: corrupt 3% swap");
  }

  @Test
  void aValueWithACommaSurvivesTheCommandThatReproducesIt() {
    Varied varied = Varied.parse("transport=gm,\"gm,tcp\"");

    assertThat(varied.values()).containsExactly("gm", "gm,tcp");
    assertThat(Varied.parse(varied.asTyped())).isEqualTo(varied);
  }
}
