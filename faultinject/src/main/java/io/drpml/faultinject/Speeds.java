package io.drpml.faultinject;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes the speed of a link, in the units of tc. */
public final class Speeds {
  private static final Pattern SPEED = Pattern.compile("(\\d{1,12}(?:\\.\\d{1,9})?)([kmg]?)bit");
  private static final ImmutableList<String> PREFIXES = ImmutableList.of("", "k", "m", "g");
  private static final long MIN_BITS_PER_SECOND = 1_000;
  private static final long MAX_BITS_PER_SECOND = 10_000_000_000_000L;

  private Speeds() {}

  /** Returns bits per second. */
  public static long parse(String text) {
    Matcher parts = SPEED.matcher(Ascii.toLowerCase(text.strip()));
    checkArgument(parts.matches(), "'%s' is not a speed such as 500kbit, 100mbit or 10gbit", text);
    double bits =
        new BigDecimal(parts.group(1))
            .scaleByPowerOfTen(3 * PREFIXES.indexOf(parts.group(2)))
            .doubleValue();
    checkArgument(
        bits >= MIN_BITS_PER_SECOND && bits <= MAX_BITS_PER_SECOND,
        "'%s' is not from 1kbit to 10000gbit",
        text);
    return (long) bits;
  }

  /** Writes a speed exactly, in the largest unit that allows it. */
  public static String format(long bitsPerSecond) {
    int unit = 0;
    long count = bitsPerSecond;
    for (; unit < PREFIXES.size() - 1 && count % 1000 == 0; unit++) {
      count /= 1000;
    }
    return count + PREFIXES.get(unit) + "bit";
  }
}
