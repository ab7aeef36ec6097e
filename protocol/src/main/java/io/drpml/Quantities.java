package io.drpml;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads and writes sizes, times and rates as people type them. */
public final class Quantities {
  private static final Pattern NUMBER_AND_UNIT =
      Pattern.compile("(\\d{1,20}(?:\\.\\d{1,20})?|\\.\\d{1,20})\\s*(\\D*)");

  private static final ImmutableMap<String, Long> BYTE_UNITS =
      ImmutableMap.of(
          "",
          1L,
          "b",
          1L,
          "kib",
          1L << 10,
          "mib",
          1L << 20,
          "gib",
          1L << 30,
          "kb",
          1_000L,
          "mb",
          1_000_000L,
          "gb",
          1_000_000_000L);

  private static final ImmutableMap<String, Long> TIME_UNITS =
      ImmutableMap.of(
          "h",
          3_600_000_000_000L,
          "m",
          60_000_000_000L,
          "s",
          1_000_000_000L,
          "ms",
          1_000_000L,
          "us",
          1_000L,
          "ns",
          1L,
          "µs",
          1_000L,
          "min",
          60_000_000_000L);

  /** Over a century in nanoseconds, and small enough to add to a clock. */
  private static final BigDecimal LARGEST = BigDecimal.valueOf(1L << 62);

  private Quantities() {}

  public static long parseBytes(String text) {
    return parse(text, BYTE_UNITS, "a size such as 512, 64KiB or 16MiB");
  }

  public static Duration parseDuration(String text) {
    String withUnit = text.strip().equals("0") ? "0s" : text;
    return Duration.ofNanos(
        parse(withUnit, TIME_UNITS, "a time such as 200us, 5ms, 10s, 30m or 72h"));
  }

  /** Returns a share from 0 to 1. The percent sign is required, since 0.5 could mean either. */
  public static double parsePercent(String text) {
    java.util.regex.Matcher parts = NUMBER_AND_UNIT.matcher(text.strip());
    checkArgument(
        parts.matches() && parts.group(2).equals("%") && Double.parseDouble(parts.group(1)) <= 100,
        "'%s' is not a rate from 0% to 100%",
        text);
    return Double.parseDouble(parts.group(1)) / 100;
  }

  /** Writes a time exactly, in the largest unit that allows it. */
  public static String format(Duration time) {
    long nanos = time.toNanos();
    Map.Entry<String, Long> unit =
        TIME_UNITS.entrySet().stream()
            .filter(entry -> nanos % entry.getValue() == 0)
            .findFirst()
            .orElseThrow();
    return nanos == 0 ? "0" : nanos / unit.getValue() + unit.getKey();
  }

  private static long parse(String text, Map<String, Long> units, String expected) {
    java.util.regex.Matcher parts = NUMBER_AND_UNIT.matcher(Ascii.toLowerCase(text.strip()));
    Long unit = parts.matches() ? units.get(parts.group(2)) : null;
    if (unit == null) {
      throw new IllegalArgumentException("'" + text + "' is not " + expected);
    }
    BigDecimal value = new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(unit));
    checkArgument(value.compareTo(LARGEST) <= 0, "'%s' is too large", text);
    return value.longValue();
  }
}
