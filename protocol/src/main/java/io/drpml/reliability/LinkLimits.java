package io.drpml.reliability;

import com.google.common.primitives.Ints;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.wire.FragHeader;
import io.drpml.wire.MatchHeader;

/**
 * The sizes that all of a rank's links keep to.
 *
 * @param eagerBytes the largest eager message; with its header it fits one bundle
 * @param bundleBytes a bundle takes no further record past this size
 * @param bulkBytes the largest vfrag of granted data, a whole number of fragments
 * @param counterStart the first vfrag id, position and credit count; transmissions start one above
 */
public record LinkLimits(
    int fragmentBytes,
    int eagerBytes,
    int bundleBytes,
    int bulkBytes,
    int creditBytes,
    long creditEnvelopes,
    long counterStart) {

  /** Charged for the record of a kept message, so that a flood of empty ones is held back too. */
  static final int EAGER_OVERHEAD_BYTES = 128;

  static LinkLimits of(Settings settings, int frameBytes) {
    int fragmentBytes =
        Math.min(settings.get(Setting.FRAGMENT_BYTES), frameBytes - FragHeader.BYTES);
    int fitsVfrag = FragHeader.MAX_FRAGMENTS * fragmentBytes - MatchHeader.BYTES;
    return new LinkLimits(
        fragmentBytes,
        Ints.min(
            settings.get(Setting.EAGER_LIMIT),
            settings.get(Setting.CREDIT_BYTES) - EAGER_OVERHEAD_BYTES,
            fitsVfrag),
        Math.min(settings.get(Setting.FIRST_FRAG_SIZE), FragHeader.MAX_FRAGMENTS * fragmentBytes),
        Ints.constrainToRange(
                settings.get(Setting.MAX_FRAG_SIZE) / fragmentBytes, 1, FragHeader.MAX_FRAGMENTS)
            * fragmentBytes,
        settings.get(Setting.CREDIT_BYTES),
        settings.get(Setting.CREDIT_ENVELOPES),
        settings.get(Setting.COUNTER_START));
  }
}
