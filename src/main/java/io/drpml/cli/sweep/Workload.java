package io.drpml.cli.sweep;

import com.google.common.base.Ascii;
import io.drpml.Settings;
import io.drpml.faultinject.Words;
import java.util.Arrays;
import java.util.List;

/** What the ranks of a run do. */
enum Workload {
  /** Every other rank sends to rank 0, as fast as it may. */
  STREAM,
  /** Rank 0 exchanges one message with each other rank in turn. */
  PINGPONG,
  /** The user's own. */
  PROGRAM;

  static Workload named(String name) {
    List<String> words = Arrays.stream(values()).map(Words::wordFor).toList();
    if (!words.contains(Ascii.toLowerCase(name))) {
      throw new IllegalArgumentException(
          "Unknown workload '%s'. Did you mean '%s'?"
              .formatted(name, Settings.nearest(name, words)));
    }
    return valueOf(Ascii.toUpperCase(name));
  }

  /** How many messages a run times and checks. */
  long deliveries(Configuration configuration) {
    return this == PROGRAM
        ? 0
        : (this == PINGPONG ? 2L : 1L) * configuration.messages() * (configuration.ranks() - 1);
  }
}
