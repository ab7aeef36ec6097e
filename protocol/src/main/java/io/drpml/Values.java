package io.drpml;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import com.google.common.primitives.Longs;
import java.time.Duration;
import java.util.List;

/** Reads the values of settings, and says what is wrong with a bad one. */
final class Values {
  private static final Splitter COMMAS = Splitter.on(',').trimResults().omitEmptyStrings();
  private static final String CLASS_NAME = "(?=.*[.\\p{Lu}])[\\p{javaJavaIdentifierPart}.]+";

  private Values() {}

  static String oneOf(String text, String... choices) {
    String word = Ascii.toLowerCase(text);
    checkArgument(
        List.of(choices).contains(word),
        "'%s' is not %s. Did you mean '%s'?",
        text,
        String.join(" or ", choices),
        Settings.nearest(text, List.of(choices)));
    return word;
  }

  static List<String> interfaces(String text) {
    List<String> patterns = COMMAS.splitToList(text);
    for (String pattern : patterns) {
      String head = pattern.replaceFirst("/\\d{1,3}$", "");
      if (!InetAddresses.isInetAddress(head)) {
        checkArgument(
            pattern.matches("(?![\\d.]+$)[^\\s/*]+\\*?"),
            "'%s' is neither an interface's name nor a subnet such as 10.1.0.0/16",
            pattern);
      } else if (!head.equals(pattern)) {
        wholeNumber(pattern.substring(head.length() + 1), 0, head.contains(":") ? 128 : 32);
      }
    }
    return patterns;
  }

  /** Empty, or the first port and the last. */
  static List<Integer> portRange(String text) {
    if (text.isEmpty()) {
      return List.of();
    }
    List<String> ends = Splitter.on('-').trimResults().splitToList(text);
    checkArgument(ends.size() == 2, "'%s' is not a range such as 40000-40099", text);
    long first = wholeNumber(ends.get(0), 1024, 65_535);
    return List.of((int) first, (int) wholeNumber(ends.get(1), first, 65_535));
  }

  static long wholeNumber(String text, long min, long max) {
    Long value = Longs.tryParse(text);
    if (value == null || value < min || value > max) {
      throw new IllegalArgumentException(
          "'%s' is not a whole number from %s to %s".formatted(text, min, max));
    }
    return value;
  }

  /** One of the choices, each of which is a list with commas. */
  static String listOf(String text, String... choices) {
    return oneOf(String.join(",", COMMAS.split(text)), choices);
  }

  /** A built-in name, or that of a class: a name with a capital or a dot. */
  static String mechanism(String text, List<String> builtIn) {
    if (builtIn.contains(Ascii.toLowerCase(text))) {
      return Ascii.toLowerCase(text);
    }
    checkArgument(
        text.matches(CLASS_NAME),
        "'%s' is not %s, or the name of a class. Did you mean '%s'?",
        text,
        String.join(", ", builtIn),
        Settings.nearest(text, builtIn));
    return text;
  }

  static int size(String text, String min, String max) {
    return (int) longSize(text, min, max);
  }

  static long longSize(String text, String min, String max) {
    long bytes = Quantities.parseBytes(text);
    checkArgument(
        bytes >= Quantities.parseBytes(min) && bytes <= Quantities.parseBytes(max),
        "'%s' is not a size from %s to %s",
        text,
        min,
        max);
    return bytes;
  }

  static Duration time(String text, String min) {
    Duration time = Quantities.parseDuration(text);
    checkArgument(
        time.compareTo(Quantities.parseDuration(min)) >= 0, "'%s' is less than %s", text, min);
    return time;
  }
}
