package io.drpml.reliability;

import static io.drpml.transport.Transport.NEVER;

import io.drpml.wire.AckHeader;
import org.jspecify.annotations.Nullable;

/**
 * Decides from ACKs and from time which fragments are lost, and how much is still in flight.
 *
 * <p>A fragment that is sent and unacknowledged is either due again, or in exactly one unjudged
 * entry of one path's log. It is lost once a later transmission has arrived and the reorder window
 * has passed, which holds for resends too.
 */
final class Recovery {
  /** An answer that took longer was held up by a stopped process, and says nothing of the path. */
  private static final long MAX_SAMPLE_NANOS = 1_000_000_000;

  private final SendWindow window;
  private final CongestionWindow congestion;
  private final ProbeTimer probes;
  private final PathCounts counts;
  private final TransmissionLog log;
  private final ReorderWindow reorder = new ReorderWindow();

  /** The highest transmission known to have arrived. All before it have left the network. */
  private long echoed;

  private long landedBytes;
  private long roundTripNanos;
  private long lossDeadline = NEVER;

  Recovery(
      SendWindow window,
      CongestionWindow congestion,
      ProbeTimer probes,
      PathCounts counts,
      long counterStart) {
    this.counts = counts;
    this.window = window;
    this.congestion = congestion;
    this.probes = probes;
    log = new TransmissionLog(counterStart + 1);
    echoed = counterStart;
  }

  long nextTransmission() {
    return log.next();
  }

  long bytesInFlight() {
    return log.totalBytes() - landedBytes;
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
      probes.restart(nowNanos);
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
      reorder.onLateArrival(inNetworkNanos - congestion.leastRoundTripNanos());
    }
    settleIfNothingOpen();
    detectLosses(nowNanos);
  }

  /** Damage says nothing about queues, so the congestion window is not told. */
  void onNack(long transmission) {
    if (transmission >= log.unjudged()) {
      int index = log.index(transmission);
      SendVfrag vfrag = reschedule(transmission);
      if (vfrag != null) {
        vfrag.nacked |= 1L << index;
        counts.nacked++;
      }
    }
  }

  void detectLosses(long nowNanos) {
    long patienceNanos = roundTripNanos + reorder.nanos(congestion.leastRoundTripNanos());
    long number = log.unjudged();
    lossDeadline = NEVER;
    for (; number <= echoed; number++) {
      if (unackedVfrag(number) == null) {
        continue;
      }
      if (nowNanos < log.sentNanos(number) + patienceNanos) {
        lossDeadline = log.sentNanos(number) + patienceNanos;
        break;
      }
      reschedule(number);
      counts.lost++;
      reorder.onLoss();
      congestion.onLoss(number);
    }
    log.judgeBefore(number);
  }

  /** Makes the last transmission's fragment due again, if it has an unacknowledged one. */
  boolean rescheduleTail() {
    return reschedule(log.next() - 1) != null;
  }

  /** Makes every unacknowledged fragment due again, as no answer is to be expected. */
  void giveUpAll() {
    for (long number = log.unjudged(); number < log.next(); number++) {
      reschedule(number);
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
    probes.onAnswer(nowNanos);
    if (sinceSentNanos > MAX_SAMPLE_NANOS || ack.heldNanos() > sinceSentNanos) {
      return;
    }
    probes.onSample(sinceLeftNanos, ack.heldNanos());
    roundTripNanos = Math.max(1, sinceSentNanos - ack.heldNanos());
    long certainNanos = sinceLeftNanos - ack.heldNanos() - ack.unreadNanos() - unreadNanos;
    congestion.onRoundTrip(nowNanos, roundTripNanos, certainNanos);
    congestion.onEcho(nowNanos, echoed, log.next(), roundTripNanos);
  }

  /** Copies still under way need no verdict once all is delivered, and must not hold the window. */
  void settleIfNothingOpen() {
    if (window.isEmpty()) {
      log.judgeBefore(log.next());
      landedBytes = log.totalBytes();
    }
  }

  private @Nullable SendVfrag reschedule(long transmission) {
    SendVfrag vfrag = unackedVfrag(transmission);
    if (vfrag != null) {
      window.onLost(vfrag, log.index(transmission));
      log.forgetFragment(transmission);
    }
    return vfrag;
  }

  private @Nullable SendVfrag unackedVfrag(long transmission) {
    return window.ifUnacked(log.vfrag(transmission), log.index(transmission));
  }
}
