package io.drpml.reliability;

import static io.drpml.transport.Transport.NEVER;

import io.drpml.Counter;
import io.drpml.wire.AckHeader;
import io.drpml.wire.FragHeader;
import io.drpml.wire.FrameType;
import java.nio.ByteBuffer;

/**
 * The sending half of a link: moves vfrags from the outbox to the wire until they are delivered.
 */
final class Sender {
  /** Two writes with segmentation offload; then input and other peers get their turn. */
  private static final int BYTES_PER_PASS = 2 * 44 * 1472;

  /** When no more than this is unacknowledged, a probe repeats the tail; else it only asks. */
  private static final int MAX_PROBE_BYTES = 2048;

  /** What a receiver is taken to have room for until it says otherwise. */
  private static final int FIRST_PEER_WINDOW_BYTES = 64 << 10;

  final Outbox outbox;
  final ProbeTimer probes = new ProbeTimer();

  private final Port port;
  private final int peer;
  private final int fragmentBytes;
  private final boolean congestionIsOurs;
  private final SendWindow window;
  private final CongestionWindow congestion;
  private final Recovery recovery;
  private int peerWindowBytes = FIRST_PEER_WINDOW_BYTES;
  private boolean pingDue;

  /** One due fragment may leave although the window is closed. */
  private boolean probeDue;

  private boolean tailRepeated;

  /** Set when the window fills, until enough of it is free again. */
  private boolean windowClosed;

  Sender(Port port, int peer) {
    this.port = port;
    this.peer = peer;
    fragmentBytes = port.limits().fragmentBytes();
    congestionIsOurs = !port.controlsCongestion();
    outbox = new Outbox(port);
    window = new SendWindow(port);
    congestion =
        new CongestionWindow(FragHeader.BYTES + fragmentBytes, port.limits().counterStart() + 1);
    recovery = new Recovery(window, congestion, probes, port.limits().counterStart());
  }

  boolean isDrained() {
    return window.isEmpty() && outbox.isEmpty();
  }

  boolean awaitsAckOfEagerData() {
    return undeliveredMessages() > 0;
  }

  int undeliveredMessages() {
    return window.messages() + outbox.messages();
  }

  void afterQueuedBundles(Receipt receipt) {
    SendVfrag last = outbox.lastBundle() == null ? window.newest() : outbox.lastBundle();
    if (last == null) {
      receipt.onDelivered();
    } else {
      last.receipts.add(receipt);
    }
  }

  void ping() {
    pingDue = true;
  }

  /** Returns false, and changes nothing, if the ACK claims something that was never sent. */
  boolean onAck(long nowNanos, AckHeader ack) {
    if (ack.transmission() >= recovery.nextTransmission() || !window.covers(ack)) {
      return false;
    }
    window.onAck(ack);
    recovery.onAck(nowNanos, ack, port.unreadNanos(nowNanos));
    peerWindowBytes = ack.windowBytes();
    probeDue = false;
    long room = windowBytes() - recovery.bytesInFlight();
    windowClosed &= room < CongestionWindow.worthSendingBytes(windowBytes());
    return true;
  }

  boolean onNack(long transmission) {
    boolean wasSent = transmission < recovery.nextTransmission();
    if (wasSent) {
      recovery.onNack(transmission);
    }
    return wasSent;
  }

  void expireTimers(long nowNanos) {
    if (nowNanos >= recovery.lossDeadline()) {
      recovery.detectLosses(nowNanos);
    }
    if (nowNanos >= probeDeadline()) {
      probes.onProbe(nowNanos);
      tailRepeated = window.unackedBytes() <= MAX_PROBE_BYTES && recovery.rescheduleTail();
      probeDue = window.dueFragments() > 0;
      pingDue |= !probeDue;
      if (probes.isSilent()) {
        congestion.onSilence();
      }
    }
  }

  long timerDeadline() {
    return Math.min(recovery.lossDeadline(), probeDeadline());
  }

  /** When there is next something to send, if no ACK comes first. */
  long sendDeadline() {
    if (pingDue || (probeDue && window.dueFragments() > 0)) {
      return 0;
    }
    if (!hasFragmentToSend() || windowClosed) {
      return NEVER;
    }
    return congestionIsOurs ? congestion.nextSendNanos() : 0;
  }

  /**
   * Sends what is due and allowed, up to a bound. Returns false if the transport refused a frame.
   */
  boolean send(long nowNanos) {
    if (pingDue && !sendPing(nowNanos)) {
      return false;
    }
    for (int budget = BYTES_PER_PASS; budget > 0 && nowNanos >= sendDeadline(); ) {
      if (window.dueFragments() == 0) {
        window.open(outbox.takeNext());
      }
      int sentBytes = sendFragment(nowNanos, window.firstDue());
      if (sentBytes == 0) {
        return false;
      }
      budget -= sentBytes;
    }
    if (hasFragmentToSend() && nowNanos < sendDeadline()) {
      congestion.onLimited();
    }
    return true;
  }

  void onFlushed(long nowNanos) {
    recovery.onFlushed(nowNanos);
  }

  /** Drops everything. No user's buffer is read after this. */
  void abandon() {
    window.clear();
    outbox.clear();
    recovery.detectLosses(NEVER);
    pingDue = false;
  }

  void trim() {
    recovery.trim();
  }

  /** Returns the frame's length, or zero if it was refused; it then stays due. */
  private int sendFragment(long nowNanos, SendVfrag vfrag) {
    int index = Long.numberOfTrailingZeros(vfrag.due);
    ByteBuffer payload = vfrag.payload(index, port);
    int frameBytes = FragHeader.BYTES + payload.remaining();
    boolean fillsWindow = recovery.bytesInFlight() + frameBytes >= windowBytes();
    boolean isLast = window.dueFragments() == 1 && !canOpenVfrag();

    FragHeader header = port.writer.startFragment(vfrag.type, peer, recovery.nextTransmission());
    header.setVfrag(vfrag.id, vfrag.bytes, fragmentBytes, vfrag.position);
    header.setFragment(index, fillsWindow || isLast);
    if (!port.trySend(nowNanos, peer, port.writer.sealFragment(payload), payload)) {
      return 0;
    }

    count(vfrag, 1L << index);
    window.onSent(vfrag, index);
    recovery.onFragmentSent(nowNanos, vfrag, index, frameBytes);
    congestion.onSent(nowNanos, frameBytes);

    windowClosed |= fillsWindow;
    probeDue = false;
    tailRepeated = false;
    return frameBytes;
  }

  private boolean sendPing(long nowNanos) {
    if (!port.trySendPing(
        nowNanos, peer, port.writer.signal(FrameType.PING, peer, recovery.nextTransmission()))) {
      return false;
    }
    recovery.onPingSent(nowNanos);
    pingDue = false;
    return true;
  }

  private void count(SendVfrag vfrag, long bit) {
    port.tally().count(Counter.FRAGMENTS_SENT);
    if ((vfrag.nacked & bit) != 0) {
      port.tally().count(Counter.RESENT_AFTER_NACK);
    } else if ((vfrag.sent & bit) != 0) {
      port.tally().count(tailRepeated ? Counter.RESENT_AS_PROBE : Counter.RESENT_AFTER_GAP);
    }
  }

  private long probeDeadline() {
    return recovery.hasOpenTail() ? probes.deadline() : NEVER;
  }

  private boolean hasFragmentToSend() {
    return window.dueFragments() > 0 || canOpenVfrag();
  }

  private boolean canOpenVfrag() {
    return !outbox.isEmpty() && !window.isFull();
  }

  private long windowBytes() {
    return congestionIsOurs ? Math.min(congestion.bytes(), peerWindowBytes) : peerWindowBytes;
  }
}
