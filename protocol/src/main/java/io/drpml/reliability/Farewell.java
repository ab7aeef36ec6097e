package io.drpml.reliability;

import static io.drpml.transport.Transport.NEVER;

import io.drpml.wire.AckHeader;

/**
 * Ends a link in three steps, which ride on ACKs: 1, "I am closing, and this ACK is final"; 2, "so
 * am I, and I have heard you"; 3, "I have heard you too". The last can always be lost, so step 2 is
 * repeated only for a bounded time.
 */
final class Farewell {
  private static final long LINGER_NANOS = 1_000_000_000;

  /** Gives the linger enough tries for a link that loses half of its frames. */
  private static final long MAX_REPEAT_NANOS = 25_000_000;

  private final ProbeTimer probes;
  private int step;
  private int tries;
  private long repeatNanos = NEVER;
  private long giveUpNanos = NEVER;

  Farewell(ProbeTimer probes) {
    this.probes = probes;
  }

  int step() {
    return step;
  }

  boolean isOver() {
    return step == AckHeader.LAST_CLOSE_STEP;
  }

  long deadline() {
    return Math.min(repeatNanos, giveUpNanos);
  }

  /** A peer that may still need an ACK from us is waited for as long as it counts as alive. */
  void begin(long nowNanos, boolean peerMayNeedAck) {
    if (step == 0) {
      advance(1);
      giveUpNanos = peerMayNeedAck ? NEVER : nowNanos + LINGER_NANOS;
    }
  }

  void onPeerStep(long nowNanos, int peerStep) {
    if (peerStep == AckHeader.LAST_CLOSE_STEP) {
      end();
    } else if (peerStep >= step || isOver()) {
      advance(Math.max(step, peerStep + 1));
      giveUpNanos = isOver() ? NEVER : nowNanos + LINGER_NANOS;
    }
  }

  /** Returns whether an ACK should be sent now. */
  boolean expire(long nowNanos) {
    if (nowNanos >= giveUpNanos) {
      end();
    }
    if (nowNanos < repeatNanos) {
      return false;
    }
    repeatNanos =
        isOver() ? NEVER : nowNanos + Math.min(MAX_REPEAT_NANOS, probes.intervalNanos(tries++));
    return true;
  }

  void end() {
    step = AckHeader.LAST_CLOSE_STEP;
    repeatNanos = NEVER;
    giveUpNanos = NEVER;
  }

  private void advance(int newStep) {
    step = newStep;
    tries = 0;
    repeatNanos = 0;
  }
}
