package io.drpml.cli.records;

import com.fasterxml.jackson.annotation.JsonFormat;

/**
 * The unbroken periods for which something held, such as silence on a path.
 *
 * @param count of those that have ended and were long enough, as in {@code first} and {@code
 *     longestMillis}
 * @param openSince when one began that has not ended, however short, or zero
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
public record Spells(long count, long first, long longestMillis, long openSince, long openMillis) {
  static final Spells NONE = new Spells(0, 0, 0, 0, 0);

  /** An awaited peer is heard twice a second, so this much silence is no chance. */
  public static final long MIN_OUTAGE_MILLIS = 3000;

  /** Injected faults must last this long to have caused an outage. */
  public static final long MIN_BLACKOUT_MILLIS = 2000;

  Spells extended(long from, long millis) {
    return new Spells(
        count, first, longestMillis, openMillis == 0 ? from : openSince, openMillis + millis);
  }

  Spells ended(long minMillis) {
    return openMillis < minMillis
        ? new Spells(count, first, longestMillis, 0, 0)
        : new Spells(
            count + 1, count == 0 ? openSince : first, Math.max(longestMillis, openMillis), 0, 0);
  }
}
