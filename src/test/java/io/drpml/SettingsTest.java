package io.drpml;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  @ParameterizedTest
  @CsvSource({"65536", "64KiB", "64 kib", "' 0.0625MiB '"})
  void aSizeMayBeTypedInManyWays(String text) {
    assertThat(Settings.defaults().with("Eager_Limit", text).get(Setting.EAGER_LIMIT))
        .isEqualTo(65_536);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "eager.limt | 1 | Unknown setting 'eager.limt'. Did you mean 'eager_limit'?",
        "eager_limit | 2MiB | Bad value for eager_limit: '2MiB' is not a size from 0 to 1MiB",
        "eager_limit | -1 | '-1' is not a size such as",
        "eager_limit | 99999999999999999999GiB | is too large",
        "peer.timeout | 30 | '30' is not a time such as",
        "peer.timeout | 1ms | '1ms' is less than 100ms",
        "transport | udp | 'udp' is not gm or tcp or gm,tcp",
        "interfaces | 10.0.0.0/33 | '33' is not a whole number from 0 to 32",
        "interfaces | 10.0.0 | neither an interface's name nor a subnet",
        "port_range | 5000 | is not a range such as",
        "port_range | 5000-4000 | '4000' is not a whole number from 5000",
        "checksum | crc32 | or the name of a class. Did you mean 'crc32c'?",
        "recovery | gobackn | Did you mean 'go-back-n'?",
        "congestion | rino | Did you mean 'reno'?",
        "trace.format | pcap | Did you mean 'pcapng'?",
        "gm.offload | yes | 'yes' is not true or false",
        "credit.envelopes | 0 | '0' is not a whole number from 1 to",
      })
  void aBadSettingIsNamedWithWhatIsAllowed(String name, String value, String message) {
    assertThatThrownBy(() -> Settings.defaults().with(name, value))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  @Test
  void settingsSurviveTheEnvironmentAndOverrideTheProgramsOwn() {
    Map<String, String> variables =
        Settings.defaults().with(Setting.PEER_TIMEOUT, "1.5s").toEnvironment();

    Settings read =
        Settings.defaults()
            .with(Setting.PEER_TIMEOUT, "9s")
            .with(Setting.SEED, "7")
            .withEnvironment(variables);

    assertThat(variables).containsOnlyKeys("DRPML_PEER_TIMEOUT");
    assertThat(read.get(Setting.PEER_TIMEOUT)).isEqualTo(Duration.ofMillis(1500));
    assertThat(read.get(Setting.SEED)).isEqualTo(7);
  }

  @Test
  void theReferenceListsExactlyTheDeclarations() throws IOException {
    String heading = "| Name | Default | Meaning |\n";
    String table =
        Setting.all().stream()
            .map(
                setting ->
                    "| `%s` | %s | %s |\n"
                        .formatted(
                            setting.name(),
                            setting.defaultText().isEmpty() ? "none" : setting.defaultText(),
                            setting.help()))
            .collect(joining("", heading + "|---|---|---|\n", ""));
    Path page = Path.of("docs/settings.md");
    String text = Files.readString(page);
    String generated = text.substring(0, text.indexOf(heading)) + table;
    if (Boolean.getBoolean("regenerate")) {
      Files.writeString(page, generated);
    }

    assertThat(Files.readString(page))
        .as("%s, which mvn test -Dtest=SettingsTest -Dregenerate rewrites", page)
        .isEqualTo(generated);
  }
}
