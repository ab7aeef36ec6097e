package io.drpml.faultinject.sim;

import io.drpml.transport.Transport;
import java.util.stream.Stream;

/** The simulator's transports with no engines on them. */
public final class VirtualTransports {
  private final Timeline timeline = new Timeline();
  private final Fabric fabric = new Fabric(timeline, Network.RACK, 0);

  public Transport next() {
    return fabric.attach(() -> {});
  }

  /** The first of so many new transports. */
  public Transport among(int size) {
    return Stream.generate(this::next).limit(size).toList().get(0);
  }

  public long now() {
    return timeline.nowNanos();
  }

  public void advance(long nanos) {
    timeline.runUntil(() -> false, now() + nanos);
  }
}
