package io.drpml.cli.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.PrintStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Numbers and outside text, as they are shown to people. */
public final class Text {
  /** Controls, which a terminal would obey, and marks that reorder or break a line. */
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}\\x{FFFE}\\x{FFFF}]");

  private static final String[] PREFIXES = {"", "k", "M", "G", "T", "P", "E"};

  private Text() {}

  public static String printable(String text) {
    return UNPRINTABLE.matcher(text).replaceAll(" ");
  }

  /** A batch job's locale is often C, in which Java would write each arrow as a question mark. */
  public static PrintStream inUtf8(PrintStream stream) {
    return new PrintStream(stream, true, UTF_8);
  }

  /** A command line that a shell would split into these words. */
  public static String shellWords(List<String> words) {
    return words.stream()
        .map(word -> word.matches("[\\w./:=+,%-]+") ? word : "'" + word.replace("'", "'\\''") + "'")
        .collect(joining(" "));
  }

  /** Such as {@code 1,024 ranks} or {@code 1 rank}. */
  public static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  /** To three digits, such as {@code 0.25} or {@code 12.5k}. */
  public static String number(double value) {
    return scaled(value, "", "");
  }

  /** Such as {@code 9.1 GB}. */
  public static String bytes(long bytes) {
    return scaled((double) bytes, " ", "B");
  }

  /** Names of hosts and of classes mostly differ at their ends, so the middle goes. */
  static String shorten(String name, int chars) {
    int kept = Math.max(1, chars / 2);
    return name.length() <= Math.max(2, chars)
        ? name
        : name.substring(0, kept - 1) + "…" + name.substring(name.length() - kept);
  }

  private static String scaled(double value, String gap, String unit) {
    BigDecimal rounded = new BigDecimal(value, new MathContext(3));
    int wholeDigits = rounded.precision() - rounded.scale();
    int power = Math.min(Math.max(0, wholeDigits - 1) / 3, PREFIXES.length - 1);
    return rounded.movePointLeft(3 * power).stripTrailingZeros().toPlainString()
        + gap
        + PREFIXES[power]
        + unit;
  }
}
