package io.drpml.cli.sweep;

import io.drpml.Setting;
import io.drpml.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * One configuration with one seed.
 *
 * @param number stays the same when the sweep gets more seeds
 */
record Run(int number, long seed, Configuration configuration) {
  /** The directory of its trace, if there is one already. */
  Optional<Path> earlierTrace() {
    return Optional.of(settings().get(Setting.TRACE))
        .filter(name -> !name.isEmpty())
        .map(Path::of)
        .filter(Files::exists);
  }

  Settings settings() {
    Settings settings = configuration.settings().with(Setting.SEED, String.valueOf(seed));
    String traces = settings.get(Setting.TRACE);
    return traces.isEmpty()
        ? settings
        : settings.with(Setting.TRACE, Path.of(traces, "run-" + number).toString());
  }
}
