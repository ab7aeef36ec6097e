package io.drpml.reliability;

import static io.drpml.transport.Transport.NEVER;

import io.drpml.transport.Route;

/** For how long a path has asked and had no answer. When that is long, its route is renewed. */
final class Silence {
  /**
   * Sooner than the kernel repeats a TCP segment, and later than most pauses of a busy peer end.
   */
  private static final long RENEW_AFTER_NANOS = 80_000_000;

  /** Each further address gets twice as long, in case the answers are only slow. */
  private static final int MAX_DOUBLINGS = 4;

  /** A question that no one has repeated for this long was merely the last before a rest. */
  private static final long FORGOTTEN_NANOS = 1_000_000_000;

  final Route route;

  private final ProbeTimer probes;
  private long sinceNanos = NEVER;
  private long lastAskedNanos;
  private long lastAnswerNanos = -1;
  private long renewedNanos;
  private long answered;
  private long firstToThisAddress;
  private int guesses;

  Silence(Route route, ProbeTimer probes, long counterStart) {
    this.route = route;
    this.probes = probes;
    answered = counterStart;
  }

  /** When the first unanswered frame was offered to the transport, or {@code NEVER}. */
  long sinceNanos() {
    return sinceNanos;
  }

  long lastAskedNanos() {
    return lastAskedNanos;
  }

  /** Negative before the first. */
  long lastAnswerNanos() {
    return lastAnswerNanos;
  }

  boolean everAnswered() {
    return lastAnswerNanos >= 0;
  }

  void onAsking(long nowNanos, long nextTransmission) {
    if (sinceNanos == NEVER || nowNanos - lastAskedNanos > FORGOTTEN_NANOS) {
      sinceNanos = nowNanos;
    }
    lastAskedNanos = nowNanos;
    long waitedNanos = nowNanos - Math.max(sinceNanos, renewedNanos);
    if (waitedNanos >= RENEW_AFTER_NANOS << guesses && waitedNanos >= 2 * probes.intervalNanos(0)) {
      if (route.isGuess()) {
        guesses = Math.min(MAX_DOUBLINGS, guesses + 1);
        firstToThisAddress = nextTransmission;
      }
      renewedNanos = nowNanos;
      route.renew(nowNanos);
    }
  }

  /** Returns whether the echo is a new one. */
  boolean onEcho(long nowNanos, long echoed, long nextTransmission) {
    if (echoed <= answered) {
      return false;
    }
    answered = echoed;
    lastAnswerNanos = nowNanos;
    sinceNanos = echoed == nextTransmission - 1 ? NEVER : nowNanos;
    if (echoed >= firstToThisAddress) {
      guesses = 0;
      route.onAnswered();
    }
    return true;
  }
}
