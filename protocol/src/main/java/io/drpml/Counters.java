package io.drpml;

import com.google.common.collect.Maps;
import java.util.EnumSet;

/** A rank's counts at one moment. */
public final class Counters {
  private final long[] counts;

  /** Takes the counts in the order of {@link Counter}. */
  public Counters(long[] counts) {
    this.counts = counts.clone();
  }

  @SuppressWarnings("EnumOrdinal")
  public long get(Counter counter) {
    return counts[counter.ordinal()];
  }

  /** Fragments sent again, for any reason. */
  public long retransmitted() {
    return get(Counter.RESENT_AFTER_GAP)
        + get(Counter.RESENT_AFTER_NACK)
        + get(Counter.RESENT_AS_PROBE)
        + get(Counter.RESENT_AFTER_TIMEOUT)
        + get(Counter.RESENT_ALONGSIDE)
        + get(Counter.RESENT_AFTER_FAILOVER);
  }

  /** Frames that arrived damaged, in header or payload. */
  public long checksumFailures() {
    return get(Counter.HEADER_CHECKSUM_FAILURES) + get(Counter.PAYLOAD_CHECKSUM_FAILURES);
  }

  @Override
  public String toString() {
    return Maps.toMap(EnumSet.allOf(Counter.class), this::get).toString();
  }
}
