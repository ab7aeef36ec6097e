package io.drpml.reliability;

import com.google.common.primitives.Ints;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.transport.Transport;
import io.drpml.wire.FragHeader;
import io.drpml.wire.MatchHeader;

/**
 * The sizes that all of a rank's links keep to.
 *
 * @param eagerBytes the largest eager message; with its header it fits one bundle
 * @param counterStart the first vfrag id, position and credit count; transmissions start one above
 */
public record LinkLimits(
    int fragmentBytes, int eagerBytes, int creditBytes, long creditEnvelopes, long counterStart) {

  /** Larger bundles save nothing more, and their first message waits for their last. */
  private static final int PREFERRED_BUNDLE_BYTES = 128 << 10;

  /** Keeps the wait of a small message behind a started vfrag short, even with huge fragments. */
  private static final int PREFERRED_BULK_BYTES = 1 << 20;

  static LinkLimits of(Settings settings, Transport.Limits transport) {
    int fragmentBytes =
        Math.min(settings.get(Setting.FRAGMENT_BYTES), transport.frameBytes() - FragHeader.BYTES);
    int fitsVfrag = FragHeader.MAX_FRAGMENTS * fragmentBytes - MatchHeader.BYTES;
    return new LinkLimits(
        fragmentBytes,
        Ints.min(settings.get(Setting.EAGER_LIMIT), settings.get(Setting.CREDIT_BYTES), fitsVfrag),
        settings.get(Setting.CREDIT_BYTES),
        settings.get(Setting.CREDIT_ENVELOPES),
        settings.get(Setting.COUNTER_START));
  }

  /** A bundle takes no further record past this size. */
  int bundleBytes() {
    return Math.min(PREFERRED_BUNDLE_BYTES, FragHeader.MAX_FRAGMENTS * fragmentBytes);
  }

  int bulkBytes() {
    return Ints.constrainToRange(PREFERRED_BULK_BYTES / fragmentBytes, 1, FragHeader.MAX_FRAGMENTS)
        * fragmentBytes;
  }
}
