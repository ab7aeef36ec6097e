package io.drpml.faultinject.sim;

import static com.google.common.base.Preconditions.checkArgument;

import io.drpml.wire.AckHeader;
import java.time.Duration;

/**
 * The simulated fabric: every rank hangs on one switch, whose port to each rank is the bottleneck.
 *
 * @param latency one way, with empty queues
 * @param bitsPerSecond of a switch port; ranks send at this rate or 10 Gbit/s, whichever is more
 * @param queueBytes how much a switch port holds before it drops frames
 * @param frameBytes the largest frame
 */
public record Network(Duration latency, long bitsPerSecond, int queueBytes, int frameBytes) {
  /** A rack of 10 Gbit/s Ethernet. */
  public static final Network RACK =
      new Network(Duration.ofNanos(5_000), 10_000_000_000L, 1 << 20, 1464);

  public Network {
    checkArgument(!latency.isNegative(), "latency %s is negative", latency);
    checkArgument(bitsPerSecond > 0, "bitsPerSecond %s is not positive", bitsPerSecond);
    int largestAck = AckHeader.bytes(AckHeader.MAX_MASKS);
    checkArgument(
        frameBytes >= largestAck, "frameBytes %s is less than an ACK's %s", frameBytes, largestAck);
    checkArgument(queueBytes >= frameBytes, "queueBytes %s is less than one frame", queueBytes);
  }

  long portNanos(int bytes) {
    return bytes * 8_000_000_000L / bitsPerSecond;
  }

  long hostNanos(int bytes) {
    return Math.min(portNanos(bytes), RACK.portNanos(bytes));
  }
}
