package io.drpml.cli.sweep;

import io.drpml.Setting;
import io.drpml.Settings;
import java.nio.file.Path;

/**
 * One configuration with one seed.
 *
 * @param number stays the same when the sweep gets more seeds
 */
record Run(int number, long seed, Configuration configuration) {
  Settings settings() {
    Settings settings = configuration.settings().with(Setting.SEED, String.valueOf(seed));
    String traces = settings.get(Setting.TRACE);
    return traces.isEmpty()
        ? settings
        : settings.with(Setting.TRACE, Path.of(traces, "run-" + number).toString());
  }
}
