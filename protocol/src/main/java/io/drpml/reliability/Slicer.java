package io.drpml.reliability;

import io.drpml.transport.Transport;
import io.drpml.wire.FragHeader;
import java.nio.ByteBuffer;

/**
 * Gets fragments through a path that silently drops large packets. Its sign is that pings are
 * answered while no fragment arrives. Heavy loss can look the same, so slicing is given up on the
 * same sign, and after a while in any case.
 */
final class Slicer {
  private static final int FRUITLESS_ROUNDS = 12;
  private static final long TRIAL_NANOS = 5_000_000_000L;

  private boolean on;
  private long offNanos;
  private int fruitlessRounds;
  private long progressSeen;
  private long lossesSeen;

  boolean isOn() {
    return on;
  }

  /** Both counts only rise. Returns whether it has switched on or off. */
  boolean onAnswer(long nowNanos, long progress, long losses) {
    fruitlessRounds =
        progress != progressSeen ? 0 : fruitlessRounds + (losses != lossesSeen ? 1 : 0);
    progressSeen = progress;
    lossesSeen = losses;
    if (fruitlessRounds == FRUITLESS_ROUNDS || (on && nowNanos >= offNanos)) {
      on = !on;
      offNanos = nowNanos + TRIAL_NANOS;
      fruitlessRounds = 0;
      return true;
    }
    return false;
  }

  /**
   * Sends the fragment whose header the port's writer holds. The flushes keep each frame in a
   * packet of its own. Once the first slice is taken, a refusal is only loss.
   */
  static boolean trySend(long nowNanos, Port port, int rail, int peer, ByteBuffer payload) {
    Transport transport = port.transport(rail);
    int slices = FragHeader.slicesOf(payload.remaining());
    int sent = 0;
    for (transport.flush(nowNanos); sent < slices; sent++) {
      ByteBuffer body = slices == 1 ? payload : port.writer.slice(payload, sent);
      if (!port.trySend(nowNanos, rail, peer, port.writer.sealFragment(body), body)) {
        break;
      }
      transport.flush(nowNanos);
    }
    return sent > 0;
  }
}
