package io.drpml.faultinject.sim;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Ints;
import io.drpml.Quantities;
import io.drpml.faultinject.Speeds;
import io.drpml.faultinject.Words;
import io.drpml.wire.FragHeader;
import java.time.Duration;
import java.util.List;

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

  /** The largest ACK. Asking its header would load native memory into a mere launcher. */
  static final int MIN_FRAME_BYTES = 1104;

  private static final int MAX_BYTES = 1 << 30;

  private enum Property {
    LATENCY,
    RATE,
    QUEUE,
    MTU
  }

  public Network {
    checkArgument(
        latency.toMinutes() < 1, "latency %s is a minute or more", Quantities.format(latency));
    checkArgument(queueBytes <= MAX_BYTES, "the queue is over the limit of 1GiB");
    checkArgument(frameBytes <= FragHeader.MAX_VFRAG_BYTES, "the mtu is over the limit of 2MiB");
    checkArgument(!latency.isNegative(), "latency %s is negative", latency);
    checkArgument(bitsPerSecond > 0, "bitsPerSecond %s is not positive", bitsPerSecond);

    checkArgument(
        frameBytes >= MIN_FRAME_BYTES,
        "an mtu of %s is less than an ACK's %s",
        frameBytes,
        MIN_FRAME_BYTES);
    checkArgument(queueBytes >= frameBytes, "a queue of %s is less than one frame", queueBytes);
  }

  /** Reads {@code latency 50us rate 1gbit queue 256KiB mtu 1464}. What is left out is a rack's. */
  public static Network parse(String text) {
    return read(new Words(text));
  }

  /** As {@link #parse}, from the rest of a line. */
  public static Network read(Words words) {
    Duration latency = RACK.latency;
    long bitsPerSecond = RACK.bitsPerSecond;
    int queueBytes = RACK.queueBytes;
    int frameBytes = RACK.frameBytes;
    while (!words.isEmpty()) {
      switch (words.oneOf(List.of(Property.values()), "one of a network's properties")) {
        case LATENCY -> latency = words.time("latency");
        case RATE -> bitsPerSecond = Speeds.parse(words.next("rate", "a speed, such as 1gbit"));
        case QUEUE ->
            queueBytes = Ints.saturatedCast(Quantities.parseBytes(words.next("queue", "a size")));
        case MTU ->
            frameBytes = Ints.saturatedCast(Quantities.parseBytes(words.next("mtu", "a size")));
      }
    }
    return new Network(latency, bitsPerSecond, queueBytes, frameBytes);
  }

  /** The longest that a frame takes, with a full queue ahead of it. */
  public Duration worstDelay() {
    return latency.plusNanos(portNanos(queueBytes));
  }

  @Override
  public String toString() {
    return "latency "
        + Quantities.format(latency)
        + " rate "
        + Speeds.format(bitsPerSecond)
        + " queue "
        + queueBytes
        + " mtu "
        + frameBytes;
  }

  long portNanos(int bytes) {
    return bytes * 8_000_000_000L / bitsPerSecond;
  }

  long hostNanos(int bytes) {
    return bitsPerSecond > RACK.bitsPerSecond ? portNanos(bytes) : RACK.portNanos(bytes);
  }
}
