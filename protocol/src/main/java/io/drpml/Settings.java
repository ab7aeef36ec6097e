package io.drpml;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** A checked value for every {@link Setting}. Immutable. */
public final class Settings {
  private static final Settings DEFAULTS = new Settings(ImmutableMap.of());

  private final ImmutableMap<Setting<?>, String> changed;

  private Settings(ImmutableMap<Setting<?>, String> changed) {
    this.changed = changed;
  }

  public static Settings defaults() {
    return DEFAULTS;
  }

  /** Takes the value as a user would type it, such as {@code "64KiB"} or {@code "2s"}. */
  public Settings with(Setting<?> setting, String value) {
    setting.parse(value);
    return new Settings(
        ImmutableMap.<Setting<?>, String>builder()
            .putAll(changed)
            .put(setting, value.strip())
            .buildKeepingLast());
  }

  public Settings with(String name, String value) {
    for (Setting<?> setting : Setting.all()) {
      if (Ascii.equalsIgnoreCase(setting.name(), name.strip())) {
        return with(setting, value);
      }
    }
    List<String> known = Setting.all().stream().map(Setting::name).toList();
    throw new IllegalArgumentException(
        "Unknown setting '%s'. Did you mean '%s'? drpml info lists the settings."
            .formatted(name, nearest(name, known)));
  }

  /** The valid name that is fewest edits from a mistyped one. There must be at least one. */
  public static String nearest(String typed, Collection<String> names) {
    String word = Ascii.toLowerCase(typed.strip());
    return Collections.min(
        names,
        Comparator.comparing(
            name -> new DamerauLevenshteinDistance().apply(word, Ascii.toLowerCase(name))));
  }

  /** Applies those of the variables that name a setting. */
  public Settings withEnvironment(Map<String, String> variables) {
    Settings result = this;
    for (Setting<?> setting : Setting.all()) {
      String value = variables.get(setting.variable());
      if (value != null) {
        result = result.with(setting, value);
      }
    }
    return result;
  }

  /** The variables that give another process these settings. */
  public Map<String, String> toEnvironment() {
    return changed.entrySet().stream()
        .collect(
            ImmutableMap.toImmutableMap(entry -> entry.getKey().variable(), Map.Entry::getValue));
  }

  public <T> T get(Setting<T> setting) {
    return setting.parse(text(setting));
  }

  /** The value as it was typed. */
  public String text(Setting<?> setting) {
    return Objects.requireNonNullElse(changed.get(setting), setting.defaultText());
  }

  @Override
  public String toString() {
    return changed.entrySet().stream()
        .map(entry -> entry.getKey().name() + "=" + entry.getValue())
        .collect(joining(", ", "{", "}"));
  }
}
