package io.drpml;

import java.time.Duration;
import java.util.List;

/** Declares the kinds of {@link Setting} that recur, each with its reader from {@link Values}. */
final class SettingKinds {
  private SettingKinds() {}

  static Setting<String> choice(String name, String help, String... choices) {
    return new Setting<>(name, choices[0], help, text -> Values.oneOf(text, choices));
  }

  static Setting<Boolean> flag(String name, boolean byDefault, String help) {
    return new Setting<>(
        name,
        String.valueOf(byDefault),
        help,
        text -> Values.oneOf(text, "true", "false").equals("true"));
  }

  static Setting<Long> number(String name, String defaultText, long min, long max, String help) {
    return new Setting<>(name, defaultText, help, text -> Values.wholeNumber(text, min, max));
  }

  static Setting<Integer> count(String name, String defaultText, int min, int max, String help) {
    return new Setting<>(name, defaultText, help, text -> (int) Values.wholeNumber(text, min, max));
  }

  static Setting<Integer> size(
      String name, String defaultText, String min, String max, String help) {
    return new Setting<>(name, defaultText, help, text -> Values.size(text, min, max));
  }

  static Setting<Duration> time(String name, String defaultText, String min, String help) {
    return new Setting<>(name, defaultText, help, text -> Values.time(text, min));
  }

  static Setting<String> mechanism(String name, String help, String... builtIn) {
    List<String> names = List.of(builtIn);
    return new Setting<>(name, builtIn[0], help, text -> Values.mechanism(text, names), names);
  }
}
