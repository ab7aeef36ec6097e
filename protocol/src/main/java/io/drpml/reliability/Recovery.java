package io.drpml.reliability;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static io.drpml.transport.Transport.NEVER;

import io.drpml.mechanism.CongestionPolicy;
import io.drpml.mechanism.RecoveryPolicy;
import io.drpml.mechanism.Repair;
import io.drpml.mechanism.ResendCause;
import io.drpml.wire.AckHeader;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a path's account of what is in flight, and carries out what its recovery policy decides.
 *
 * <p>A fragment that is sent and unacknowledged is either due again, or in exactly one unjudged
 * entry of one path's log. No policy can break that.
 */
final class Recovery implements Repair {
  /** An answer that took longer was held up by a stopped process, and says nothing of the path. */
  private static final long MAX_SAMPLE_NANOS = 1_000_000_000;

  /** How long the least round trip is trusted, since a route can change. */
  private static final long LEAST_LIFE_NANOS = 10_000_000_000L;

  private final Port port;
  private final Path path;
  private final SendWindow window;
  private final CongestionPolicy congestion;
  private final RecoveryPolicy policy;
  private final TransmissionLog log;

  /** The highest transmission known to have arrived. All before it have left the network. */
  private long echoed;

  /** No transmission below this is missing. */
  private long missingFrom;

  private long landedBytes;
  private long roundTripNanos;
  private long certainNanos;
  private long leastNanos;
  private long leastSeenAtNanos;
  private long lossDeadline = NEVER;

  Recovery(Port port, Path path, SendWindow window, CongestionPolicy congestion) {
    this.port = port;
    this.path = path;
    this.window = window;
    this.congestion = congestion;
    policy = port.mechanisms.newRecovery(port.setup);
    log = new TransmissionLog(port.setup.firstTransmission());
    echoed = log.next() - 1;
  }

  @Override
  public long next() {
    return log.next();
  }

  @Override
  public long echoed() {
    return echoed;
  }

  @Override
  public long landedBytes() {
    return landedBytes;
  }

  @Override
  public long bytesInFlight() {
    return log.totalBytes() - landedBytes;
  }

  @Override
  public boolean isMissing(long transmission) {
    return unackedVfrag(transmission) != null;
  }

  @Override
  public long sentNanos(long transmission) {
    checkArgument(log.holds(transmission), "transmission %s is not missing", transmission);
    return log.sentNanos(transmission);
  }

  @Override
  public long roundTripNanos() {
    return roundTripNanos;
  }

  @Override
  public long certainRoundTripNanos() {
    return certainNanos;
  }

  @Override
  public long leastRoundTripNanos() {
    return leastNanos;
  }

  @Override
  public void resend(long transmission, ResendCause cause) {
    SendVfrag vfrag = unackedVfrag(transmission);
    if (vfrag == null) {
      return;
    }
    int index = log.index(transmission);
    window.onLost(vfrag, index, cause);
    log.forgetFragment(transmission);
    port.tracer.onLoss(path.peer, path.rail, transmission, vfrag.id, index, cause);
    if (cause.isLoss()) {
      path.counts.lost++;
      congestion.onLoss(transmission, this);
    }
  }

  @Override
  public void resendVfrag(long transmission, ResendCause cause) {
    SendVfrag vfrag = unackedVfrag(transmission);
    if (vfrag == null) {
      return;
    }
    resend(transmission, cause);
    for (long number = Math.max(missingFrom, log.unjudged()); number < log.next(); number++) {
      if (log.vfrag(number) == vfrag.id) {
        resend(number, cause);
      }
    }
    for (long rest = vfrag.acked & ~vfrag.due; rest != 0; rest &= rest - 1) {
      window.onLost(vfrag, Long.numberOfTrailingZeros(rest), ResendCause.ALONGSIDE);
    }
  }

  long lossDeadline() {
    return lossDeadline;
  }

  /** Whether the last transmission is unanswered, so that no ACK can yet reveal its loss. */
  boolean hasOpenTail() {
    return !window.isEmpty() && echoed < log.next() - 1 && log.unjudged() < log.next();
  }

  void onFragmentSent(long nowNanos, SendVfrag vfrag, int index, int frameBytes) {
    log.add(nowNanos, vfrag.id, index, frameBytes);
  }

  void onPingSent(long nowNanos) {
    log.add(nowNanos, TransmissionLog.NOTHING, 0, 0);
    settleIfNothingOpen();
  }

  void onFlushed(long nowNanos) {
    if (log.stampDepartures(nowNanos)) {
      path.probes.restart(nowNanos);
      if (!policy.waitsForGap() && lossDeadline == NEVER) {
        lossDeadline = nextLossNanos();
      }
    }
  }

  /** Comes after the window has taken the ACK's masks. */
  void onAck(long nowNanos, AckHeader ack, long unreadNanos) {
    long highest = ack.transmission();
    if (highest > echoed && log.holds(highest)) {
      echoed = highest;
      landedBytes = Math.max(landedBytes, log.bytesThrough(highest));
      measure(nowNanos, ack, unreadNanos);
    }
    if (log.holds(ack.lateTransmission())) {
      long inNetworkNanos = nowNanos - unreadNanos - log.sentNanos(ack.lateTransmission());
      policy.onLateArrival(inNetworkNanos - leastNanos);
    }
    settleIfNothingOpen();
    detectLosses(nowNanos);
  }

  void onNack(long transmission) {
    if (isMissing(transmission)) {
      path.counts.nacked++;
      policy.onDamaged(transmission, this);
    }
  }

  void detectLosses(long nowNanos) {
    for (lossDeadline = nextLossNanos(); nowNanos >= lossDeadline; lossDeadline = nextLossNanos()) {
      long lost = missingFrom;
      policy.onLost(lost, this);
      checkState(!isMissing(lost), "%s did not resend what it found lost", policy.getClass());
    }
    log.judgeBefore(Math.max(log.unjudged(), Math.min(missingFrom, echoed + 1)));
  }

  /**
   * Makes the last transmission's fragment due again, if it is missing and the policy so wishes.
   */
  void rescheduleTail() {
    if (policy.repeatsTail()) {
      resend(log.next() - 1, ResendCause.PROBE);
    }
  }

  /** Makes every unacknowledged fragment due again, as no answer is to be expected. */
  void giveUpAll() {
    for (long number = log.unjudged(); number < log.next(); number++) {
      resend(number, ResendCause.FAILOVER);
    }
    log.judgeBefore(log.next());
    landedBytes = log.totalBytes();
    lossDeadline = NEVER;
  }

  void trim() {
    log.trim();
  }

  private void measure(long nowNanos, AckHeader ack, long unreadNanos) {
    long sinceSentNanos = nowNanos - log.sentNanos(echoed);
    long sinceLeftNanos = nowNanos - log.leftNanos(echoed);
    path.probes.onAnswer(nowNanos);
    if (sinceSentNanos > MAX_SAMPLE_NANOS || ack.heldNanos() > sinceSentNanos) {
      return;
    }
    path.probes.onSample(sinceLeftNanos, ack.heldNanos());
    roundTripNanos = Math.max(1, sinceSentNanos - ack.heldNanos());
    certainNanos = sinceLeftNanos - ack.heldNanos() - ack.unreadNanos() - unreadNanos;
    if (leastNanos == 0
        || roundTripNanos <= leastNanos
        || nowNanos - leastSeenAtNanos > LEAST_LIFE_NANOS) {
      leastNanos = roundTripNanos;
      leastSeenAtNanos = nowNanos;
    }
    congestion.onEcho(nowNanos, this);
  }

  /** Copies still under way need no verdict once all is delivered, and must not hold the window. */
  void settleIfNothingOpen() {
    if (window.isEmpty()) {
      log.judgeBefore(log.next());
      landedBytes = log.totalBytes();
    }
  }

  /** Moves on to the oldest missing transmission that the policy cares for, and asks of it. */
  private long nextLossNanos() {
    long end = policy.waitsForGap() ? echoed + 1 : log.next();
    for (missingFrom = Math.max(missingFrom, log.unjudged()); missingFrom < end; missingFrom++) {
      if (isMissing(missingFrom)) {
        return policy.lostAtNanos(missingFrom, this);
      }
    }
    return NEVER;
  }

  private @Nullable SendVfrag unackedVfrag(long transmission) {
    return transmission < log.unjudged() || transmission >= log.next()
        ? null
        : window.ifUnacked(log.vfrag(transmission), log.index(transmission));
  }
}
