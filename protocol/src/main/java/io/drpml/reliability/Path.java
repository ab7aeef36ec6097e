package io.drpml.reliability;

import static io.drpml.transport.Transport.NEVER;

import io.drpml.Counter;
import io.drpml.mechanism.CongestionPolicy;
import io.drpml.mechanism.ResendCause;
import io.drpml.trace.Tracer;
import io.drpml.wire.AckHeader;
import io.drpml.wire.FragHeader;
import io.drpml.wire.FrameType;
import java.nio.ByteBuffer;

/**
 * The way to one peer on one rail. It numbers its own transmissions, and has its own timers and
 * window; the vfrags belong to the link, so any path can resend what another has lost.
 */
final class Path {
  /** How soon to try again after the transport has refused a frame. */
  static final long RETRY_NANOS = 20_000;

  /** Two writes with segmentation offload; then input and other peers get their turn. */
  private static final int BYTES_PER_PASS = 2 * 44 * 1472;

  /** Waiting for this much room in the window, or a quarter of it, keeps writes large. */
  private static final int WORTH_SENDING_BYTES = 64 << 10;

  /** When no more than this is unacknowledged, a probe repeats the tail; else it only asks. */
  private static final int MAX_PROBE_BYTES = 2048;

  /** What a receiver is taken to have room for until it says otherwise. */
  private static final int FIRST_PEER_WINDOW_BYTES = 64 << 10;

  final int peer;
  final int rail;
  final ProbeTimer probes = new ProbeTimer();
  final PathCounts counts = new PathCounts();
  final Silence silence;

  /** Whether fragments take this path. Pings always may. */
  boolean carries;

  private final Port port;

  private final int fragmentBytes;
  private final boolean congestionIsOurs;
  private final SendWindow window;
  private final CongestionPolicy congestion;
  private final Recovery recovery;
  private final Slicer slicer = new Slicer();
  private int peerWindowBytes = FIRST_PEER_WINDOW_BYTES;
  private long retryNanos;
  private boolean pingDue;

  /** One due fragment may leave although the window is closed. */
  private boolean probeDue;

  /** Set when the window fills, until enough of it is free again. */
  private boolean windowClosed;

  Path(Port port, int rail, int peer, SendWindow window) {
    this.port = port;
    this.rail = rail;
    this.peer = peer;
    this.window = window;
    long counterStart = port.limits().counterStart();
    fragmentBytes = port.limits().fragmentBytes();
    congestionIsOurs = !port.transport(rail).limits().controlsCongestion();
    congestion = port.mechanisms.newCongestion(port.setup);
    recovery = new Recovery(port, this, window, congestion);
    silence = new Silence(port.transport(rail).route(peer), probes, counterStart);
    carries = rail == 0;
  }

  void ping() {
    pingDue = true;
  }

  boolean hasSent(long transmission) {
    return transmission < recovery.next();
  }

  /** Comes after the window has taken the ACK's masks. */
  void onAck(long nowNanos, AckHeader ack) {
    recovery.onAck(nowNanos, ack, port.unreadNanos(nowNanos));
    if (silence.onEcho(nowNanos, ack.transmission(), recovery.next())
        && slicer.onAnswer(nowNanos, window.progress(), counts.lost)) {
      silence.route.setNarrow(slicer.isOn());
    }
    peerWindowBytes = ack.windowBytes();
    probeDue = false;
    reopenWindow();
    traceWindow();
  }

  /** The link has nothing left to deliver, whichever path said so. */
  void onAllDelivered() {
    recovery.settleIfNothingOpen();
    reopenWindow();
  }

  void onNack(long transmission) {
    recovery.onNack(transmission);
  }

  /** Makes all that is under way here due again, for another path to take. */
  void evacuate() {
    recovery.giveUpAll();
    congestion.onSilence();
    windowClosed = false;
  }

  void expireTimers(long nowNanos) {
    if (nowNanos >= recovery.lossDeadline()) {
      recovery.detectLosses(nowNanos);
    }
    if (nowNanos >= probeDeadline()) {
      // After a few repeats the fault may lie in the fragment's size, which a ping does not share.
      if (carries && probes.isSteady() && window.unackedBytes() <= MAX_PROBE_BYTES) {
        recovery.rescheduleTail();
      }
      probeDue = carries && probes.isSteady() && window.dueFragments() > 0;
      pingDue |= !probeDue;
      probes.onProbe(nowNanos);
      if (probes.isSilent()) {
        congestion.onSilence();
      }
    }
    traceWindow();
  }

  long timerDeadline() {
    return Math.min(recovery.lossDeadline(), probeDeadline());
  }

  /** When there is next something to send, if no ACK comes first. */
  long sendDeadline() {
    return pingDue ? retryNanos : Math.max(retryNanos, fragmentDeadline());
  }

  /** Sends what is due and allowed, up to a bound. */
  void send(long nowNanos) {
    silence.onAsking(nowNanos, recovery.next());
    boolean taken = (!pingDue || sendPing(nowNanos)) && sendFragments(nowNanos);
    retryNanos = taken ? 0 : nowNanos + RETRY_NANOS;
  }

  void onFlushed(long nowNanos) {
    recovery.onFlushed(nowNanos);
  }

  /** Comes after the window is cleared. */
  void abandon() {
    recovery.giveUpAll();
    pingDue = false;
  }

  void trim() {
    recovery.trim();
  }

  @Override
  public String toString() {
    return "%s of %s bytes in flight%s%s"
        .formatted(
            recovery.bytesInFlight(),
            windowBytes(),
            retryNanos == 0 ? "" : ", no room in the transport",
            slicer.isOn() ? ", in small packets" : "");
  }

  private long fragmentDeadline() {
    if (probeDue && window.dueFragments() > 0) {
      return 0;
    }
    if (!window.hasFragmentToSend() || windowClosed || !carries) {
      return NEVER;
    }
    return congestionIsOurs ? congestion.nextSendNanos() : 0;
  }

  /** Returns false if the transport refused a frame. */
  private boolean sendFragments(long nowNanos) {
    for (int budget = BYTES_PER_PASS; budget > 0 && nowNanos >= fragmentDeadline(); ) {
      int sentBytes = sendFragment(nowNanos, window.firstDue());
      if (sentBytes == 0) {
        return false;
      }
      budget -= sentBytes;
    }
    if (carries && window.hasFragmentToSend() && nowNanos < fragmentDeadline()) {
      congestion.onLimited();
    }
    return true;
  }

  /** Returns the frame's length, or zero if it was refused; it then stays due. */
  private int sendFragment(long nowNanos, SendVfrag vfrag) {
    int index = Long.numberOfTrailingZeros(vfrag.due);
    ByteBuffer payload = vfrag.payload(index, port);
    int frameBytes = FragHeader.BYTES + payload.remaining();
    boolean fillsWindow = recovery.bytesInFlight() + frameBytes >= windowBytes();
    FragHeader header = port.writer.startFragment(vfrag.type, peer, rail, recovery.next());
    header.setVfrag(vfrag.id, vfrag.bytes, fragmentBytes, vfrag.position);
    header.setFragment(index, fillsWindow || window.isAtLastFragment());
    boolean taken =
        (slicer.isOn() && congestionIsOurs)
            ? Slicer.trySend(nowNanos, port, rail, peer, payload)
            : port.trySend(nowNanos, rail, peer, port.writer.sealFragment(payload), payload);
    if (!taken) {
      return 0;
    }
    count(vfrag, index, frameBytes);
    window.onSent(vfrag, index);
    recovery.onFragmentSent(nowNanos, vfrag, index, frameBytes);
    congestion.onSent(nowNanos, frameBytes);
    windowClosed |= fillsWindow;
    probeDue = false;

    return frameBytes;
  }

  private boolean sendPing(long nowNanos) {
    ByteBuffer ping = port.writer.signal(FrameType.PING, peer, rail, recovery.next());
    if (!port.trySendPing(nowNanos, rail, peer, ping)) {
      return false;
    }
    recovery.onPingSent(nowNanos);
    pingDue = false;
    return true;
  }

  private void count(SendVfrag vfrag, int index, int frameBytes) {
    counts.fragmentsSent++;
    counts.bytesSent += frameBytes;
    port.tally().count(Counter.FRAGMENTS_SENT);
    ResendCause cause = vfrag.cause(index);
    if (cause != null) {
      port.tally().count(cause.counter());
      port.tracer.onResend(peer, rail, recovery.next(), vfrag.id, index, cause);
    }
  }

  private void traceWindow() {
    if (port.tracer != Tracer.OFF) {
      port.tracer.onWindow(peer, rail, windowBytes(), recovery);
    }
  }

  private void reopenWindow() {
    long room = windowBytes() - recovery.bytesInFlight();
    windowClosed &= room < Math.min(WORTH_SENDING_BYTES, windowBytes() / 4);
  }

  private long probeDeadline() {
    return recovery.hasOpenTail() ? probes.deadline() : NEVER;
  }

  private long windowBytes() {
    return congestionIsOurs
        ? Math.min(Math.max(1, congestion.windowBytes()), peerWindowBytes)
        : peerWindowBytes;
  }
}
