package io.drpml.reliability;

import io.drpml.Counter;
import io.drpml.PathStatus;
import io.drpml.wire.AckHeader;
import io.drpml.wire.FragHeader;
import io.drpml.wire.FrameHeader;
import io.drpml.wire.FrameType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Reliable, ordered delivery to and from one peer. The frames given to it have passed the gate. */
public final class Link {

  private final Port port;
  private final int peer;
  private final Sender sender;
  private final Receiver receiver;
  private final Credit byteCredit;
  private final Credit envelopeCredit;
  private final Farewell farewell;
  private long progressSeen = -1;

  /** No frame prompts a step of the farewell, so there is no telling which rail would carry it. */
  private boolean ackOnEveryRail;

  public Link(Port port, int peer, Inlet inlet) {
    this.port = port;
    this.peer = peer;
    sender = new Sender(port, peer);
    receiver = new Receiver(port, inlet);
    LinkLimits limits = port.limits();
    byteCredit = new Credit(limits.counterStart(), limits.creditBytes());
    envelopeCredit = new Credit(limits.counterStart(), limits.creditEnvelopes());
    farewell = new Farewell(sender.paths[0].probes);
  }

  public Outbox outbox() {
    return sender.outbox;
  }

  /** Gives the receipt when every bundle queued so far is delivered. */
  public void afterQueuedBundles(Receipt receipt) {
    sender.afterQueuedBundles(receipt);
  }

  /** Landings must be added in the order of their grants. */
  public void addLanding(Landing landing) {
    receiver.window.landings.add(landing);
  }

  /** What an eager message takes of the byte credit. An envelope alone takes none. */
  public static long eagerCost(long messageBytes) {
    return messageBytes + LinkLimits.EAGER_OVERHEAD_BYTES;
  }

  /** Whether the peer has room for one more message of this cost. */
  public boolean hasCredit(long cost) {
    return envelopeCredit.allows(1) && byteCredit.allows(cost);
  }

  /** Whether an ACK is on its way that may bring more credit. */
  public boolean mayGetCredit() {
    return sender.undeliveredMessages() > 0;
  }

  public void useCredit(long cost) {
    envelopeCredit.use(1);
    byteCredit.use(cost);
  }

  /** A message has come from the peer. Returns whether it was within its credit. */
  public boolean takeCredit(long cost) {
    return envelopeCredit.take(1) && byteCredit.take(cost);
  }

  /** A message from the peer takes no more room. Returns whether that made an ACK due. */
  public boolean releaseCredit(long cost) {
    boolean manyBytes = byteCredit.release(cost);
    boolean manyEnvelopes = envelopeCredit.release(1);
    if (manyBytes || manyEnvelopes) {
      receiver.latest.acks.onSenderWaiting();
    }
    return manyBytes || manyEnvelopes;
  }

  /** Counts a sound frame of any type, which came on this rail of ours. */
  public void onHeard(int rail, int frameBytes) {
    PathCounts counts = pathOn(rail).counts;
    counts.framesReceived++;
    counts.bytesReceived += frameBytes;
  }

  public void onDamagedFrame(int rail) {
    pathOn(rail).counts.damagedReceived++;
  }

  public void onFragment(long nowNanos, int rail, FragHeader fragment) {
    if (farewell.step() == 0) {
      receiver.onFragment(nowNanos, rail, fragment);
    } else {
      receiver.echoOf(rail, fragment).acks.onSenderWaiting();
    }
  }

  /** A NACK is sent once; if it is lost, the gap that the fragment leaves says the same. */
  public void onDamagedFragment(long nowNanos, int rail, FragHeader fragment) {
    port.trySendUrgent(
        nowNanos,
        rail,
        peer,
        port.writer.signal(FrameType.NACK, peer, fragment.rail(), fragment.transmission()));
  }

  public void onPing(long nowNanos, int rail, FrameHeader ping) {
    receiver.onPing(nowNanos, rail, ping);
    // Our ACKs may be going to a wrong address, and only a question of our own can show that.
    if (pathOn(rail).silence.route.isGuess()) {
      pathOn(rail).ping();
    }
  }

  public void onNack(FrameHeader nack) {
    if (!sender.onNack(nack)) {
      port.tally().count(Counter.ACKS_IGNORED);
    }
  }

  public void onAck(long nowNanos, AckHeader ack) {
    if (!sender.onAck(nowNanos, ack)) {
      port.tally().count(Counter.ACKS_IGNORED);
      return;
    }
    byteCredit.onPeerLimit(ack.byteLimit());
    envelopeCredit.onPeerLimit(ack.envelopeLimit());
    if (ack.closeStep() > 0) {
      farewell.onPeerStep(nowNanos, ack.closeStep());
    }
  }

  public void ping() {
    sender.ping();
  }

  public void expireTimers(long nowNanos) {
    sender.expireTimers(nowNanos);
    if (farewell.expire(nowNanos)) {
      receiver.latest.acks.onSenderWaiting();
      ackOnEveryRail = true;
    }
  }

  /** Sends due fragments, and any ACK that is due or can share their write. */
  public boolean send(long nowNanos) {
    if (nowNanos < sender.sendDeadline()) {
      return sendAcks(nowNanos, false);
    }
    // After little data, the ACK fits in the last datagram and costs no packet.
    if (sender.outbox.holdsMuch()) {
      sendAcks(nowNanos, true);
      sender.send(nowNanos);
    } else {
      sender.send(nowNanos);
      sendAcks(nowNanos, true);
    }
    return true;
  }

  /** What {@link #send} gave the transport had left by this time. */
  public void onFlushed(long nowNanos) {
    sender.onFlushed(nowNanos);
  }

  /** Makes an ACK that is owed due now, because the rank is about to sleep. */
  public void hurryAck() {
    for (Echo echo : receiver.echoes) {
      if (echo.acks.isOwed()) {
        echo.acks.onSenderWaiting();
      }
    }
  }

  /** The next time that a timer runs out. Input should be read first, since it may cancel it. */
  public long timerDeadline() {
    return Math.min(sender.timerDeadline(), farewell.deadline());
  }

  public long nextDeadline() {
    return Math.min(timerDeadline(), Math.min(sender.sendDeadline(), receiver.ackDeadline()));
  }

  /** Whether everything queued has been delivered. */
  public boolean isDrained() {
    return sender.isDrained();
  }

  /** Changes whenever a vfrag is delivered, in either direction. */
  public long deliveries() {
    return sender.deliveries() + receiver.window.cumulative();
  }

  /** The eager messages that the peer has not acknowledged. */
  public int undeliveredMessages() {
    return sender.undeliveredMessages();
  }

  /** Starts the farewell. The link must be drained, and takes no more fragments. */
  public void close(long nowNanos) {
    farewell.begin(nowNanos, receiver.hasTakenFragments());
  }

  public boolean isClosing() {
    return farewell.step() > 0;
  }

  /** Whether the peer has said that it is closing, or has been given up on. */
  public boolean isPeerClosing() {
    return farewell.step() > 1;
  }

  public boolean isClosed() {
    return farewell.isOver();
  }

  /** Drops all that is unfinished in both directions, and lets go of users' buffers. */
  public void abandon() {
    sender.abandon();
    receiver.window.abandon();
  }

  /** Gives back memory that only a busy link needs. */
  public void trim() {
    sender.trim();
  }

  /** Whether the peer's host says that nothing listens where the peer did. */
  public boolean isRefused() {
    return sender.isRefused();
  }

  /** Whether fragments wait for an ACK, and none has had one since the last call. */
  public boolean isStuck() {
    long before = progressSeen;
    progressSeen = sender.progress();
    return progressSeen >= 0 && progressSeen == before;
  }

  public List<PathStatus> paths(boolean failed) {
    return Arrays.stream(sender.paths).map(path -> sender.statusOf(path, failed)).toList();
  }

  public void describe(long nowNanos, Consumer<String> lines) {
    lines.accept(
        "credit left: %s bytes, %s envelopes".formatted(byteCredit.left(), envelopeCredit.left()));
    if (isClosing() && !isClosed()) {
      lines.accept("closing, at step " + farewell.step());
    }
    sender.describe(nowNanos, lines);
  }

  /** A link to oneself has one path, wherever a frame that claims to be of it turns up. */
  private Path pathOn(int rail) {
    return sender.paths[Math.min(rail, sender.paths.length - 1)];
  }

  /** Returns whether any was due. */
  private boolean sendAcks(long nowNanos, boolean evenIfEarly) {
    boolean any = false;
    for (Echo echo : receiver.echoes) {
      if (nowNanos >= echo.acks.dueNanos() || (evenIfEarly && echo.acks.isOwed())) {
        sendAck(nowNanos, echo);
        any = true;
      }
    }
    return any;
  }

  private void sendAck(long nowNanos, Echo echo) {
    for (int rail = 0; ackOnEveryRail && rail < sender.paths.length; rail++) {
      if (rail != echo.ownRail) {
        port.trySendUrgent(nowNanos, rail, peer, ackFor(nowNanos, echo));
      }
    }
    ackOnEveryRail = false;
    if (!port.trySendUrgent(nowNanos, echo.ownRail, peer, ackFor(nowNanos, echo))) {
      echo.acks.onRefused(nowNanos);
      return;
    }
    echo.onAckSent(nowNanos);
    byteCredit.onTold();
    envelopeCredit.onTold();
    port.tally().count(Counter.ACKS_SENT);
  }

  private ByteBuffer ackFor(long nowNanos, Echo echo) {
    AckHeader ack = port.writer.startAck(peer, echo.peerRail);
    receiver.window.describe(ack);
    echo.describe(nowNanos, ack);
    ack.setCredit(byteCredit.ownLimit(), envelopeCredit.ownLimit());
    ack.setCloseStep(farewell.step());
    return port.writer.sealAck();
  }
}
