package io.drpml.reliability;

import io.drpml.transport.Memory;
import io.drpml.wire.FragHeader;
import org.jspecify.annotations.Nullable;

/** Puts the slices of one fragment together. A later fragment's slice ends the attempt. */
final class Splicer {
  private final Memory frame = Memory.allocate(FragHeader.BYTES + FragHeader.MAX_SLICED_BYTES);
  private final FragHeader whole = new FragHeader();
  private long transmission = -1;
  private long missing;

  /** Returns the fragment if this slice completes it. */
  @Nullable FragHeader add(FragHeader slice) {
    if (slice.transmission() > transmission) {
      transmission = slice.transmission();
      slice.memory().copyTo(slice.payloadOffset() - FragHeader.BYTES, frame, 0, FragHeader.BYTES);
      whole.wrap(frame, 0);
      missing = FragHeader.fullMask(whole.payloadBytes(), FragHeader.SLICE_BYTES);
    }
    long bit = 1L << slice.sliceNumber();
    if (slice.transmission() != transmission
        || slice.payloadBytes() != whole.payloadBytes()
        || (missing & bit) == 0) {
      return null;
    }
    slice
        .memory()
        .copyTo(
            slice.sliceOffset(),
            frame,
            FragHeader.BYTES + slice.sliceNumber() * FragHeader.SLICE_BYTES,
            slice.sliceBytes());
    missing &= ~bit;
    return missing == 0 ? whole : null;
  }
}
