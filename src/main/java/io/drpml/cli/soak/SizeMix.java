package io.drpml.cli.soak;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import io.drpml.Quantities;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The sizes of a soak's messages. Each order of magnitude in the range gets the same share.
 *
 * @param mostlySmall instead, nine in ten are under 4 KiB, and the largest get a thinner share
 */
public record SizeMix(int minBytes, int maxBytes, boolean mostlySmall) {
  static final int MAX_BYTES = 16 << 20;
  static final int SMALL_BYTES = 4 << 10;

  public static final SizeMix MIXED = new SizeMix(0, MAX_BYTES, true);

  public static SizeMix parse(String text) {
    return switch (Ascii.toLowerCase(text.strip())) {
      case "mixed" -> MIXED;
      case "small" -> new SizeMix(0, SMALL_BYTES, false);
      case "large" -> new SizeMix(256 << 10, MAX_BYTES, false);
      default -> {
        List<Long> ends =
            Splitter.on("..").limit(2).splitToStream(text).map(Quantities::parseBytes).toList();
        long max = ends.get(ends.size() - 1);
        checkArgument(
            ends.get(0) <= max && max <= MAX_BYTES,
            "'%s' is not a rising range within 0..16MiB",
            text);
        yield new SizeMix(ends.get(0).intValue(), (int) max, false);
      }
    };
  }

  int draw(SplittableRandom random) {
    if (!mostlySmall) {
      return between(minBytes, maxBytes, random.nextDouble());
    }
    return random.nextInt(10) > 0
        ? between(0, SMALL_BYTES - 1, random.nextDouble())
        : between(SMALL_BYTES, maxBytes, 1.02 * Math.pow(random.nextDouble(), 2));
  }

  private static int between(int min, int max, double share) {
    return Ints.constrainToRange(
        (int) ((min + 1) * Math.pow((max + 2.0) / (min + 1), share)) - 1, min, max);
  }
}
