package io.drpml.reliability;

import static io.drpml.transport.Transport.NEVER;

import io.drpml.Counter;
import io.drpml.wire.AckHeader;
import io.drpml.wire.FragHeader;
import io.drpml.wire.FrameHeader;
import io.drpml.wire.FrameType;

/** Reliable, ordered delivery to and from one peer. The frames given to it have passed the gate. */
public final class Link {
  /** How soon to try again after the transport has refused a frame. */
  private static final long RETRY_NANOS = 20_000;

  private final Port port;
  private final int peer;
  private final Sender sender;
  private final Receiver receiver;
  private final Credit byteCredit;
  private final Credit envelopeCredit;
  private final Farewell farewell;
  private long retryNanos;

  public Link(Port port, int peer, Inlet inlet) {
    this.port = port;
    this.peer = peer;
    sender = new Sender(port, peer);
    receiver = new Receiver(port, inlet);
    LinkLimits limits = port.limits();
    byteCredit = new Credit(limits.counterStart(), limits.creditBytes());
    envelopeCredit = new Credit(limits.counterStart(), limits.creditEnvelopes());
    farewell = new Farewell(sender.probes);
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
    return sender.awaitsAckOfEagerData();
  }

  public void useCredit(long cost) {
    envelopeCredit.use(1);
    byteCredit.use(cost);
  }

  /** A message from the peer takes no more room. Returns whether that made an ACK due. */
  public boolean releaseCredit(long cost) {
    boolean manyBytes = byteCredit.release(cost);
    boolean manyEnvelopes = envelopeCredit.release(1);
    if (manyBytes || manyEnvelopes) {
      receiver.acks.onSenderWaiting();
    }
    return manyBytes || manyEnvelopes;
  }

  public void onFragment(long nowNanos, FragHeader fragment) {
    if (farewell.step() == 0) {
      receiver.onFragment(nowNanos, fragment);
    } else {
      receiver.acks.onSenderWaiting();
    }
  }

  /** A NACK is sent once; if it is lost, the gap that the fragment leaves says the same. */
  public void onDamagedFragment(long nowNanos, FragHeader fragment) {
    port.trySendUrgent(
        nowNanos, peer, port.writer.signal(FrameType.NACK, peer, fragment.transmission()));
  }

  public void onPing(long nowNanos, FrameHeader ping) {
    receiver.onPing(nowNanos, ping.transmission());
  }

  public void onNack(FrameHeader nack) {
    if (!sender.onNack(nack.transmission())) {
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
      receiver.acks.onSenderWaiting();
    }
  }

  /** Sends due fragments, and any ACK that is due or can share their write. */
  public boolean send(long nowNanos) {
    if (nowNanos < retryNanos) {
      return false;
    }
    boolean hasData = nowNanos >= sender.sendDeadline();
    long ackDue = receiver.acks.dueNanos();
    boolean hasAck = nowNanos >= ackDue || (hasData && ackDue != NEVER);
    // After little data, the ACK fits in the last datagram and costs no packet.
    boolean ackFirst = hasAck && sender.outbox.holdsMuch();
    boolean taken = !ackFirst || sendAck(nowNanos);
    taken &= !hasData || sender.send(nowNanos);
    taken &= !hasAck || ackFirst || sendAck(nowNanos);
    retryNanos = taken ? 0 : nowNanos + RETRY_NANOS;
    return hasData || hasAck;
  }

  /** What {@link #send} gave the transport had left by this time. */
  public void onFlushed(long nowNanos) {
    sender.onFlushed(nowNanos);
  }

  /** Makes an ACK that is owed due now, because the rank is about to sleep. */
  public void hurryAck() {
    if (receiver.acks.dueNanos() != NEVER) {
      receiver.acks.onSenderWaiting();
    }
  }

  /** The next time that a timer runs out. Input should be read first, since it may cancel it. */
  public long timerDeadline() {
    return Math.min(sender.timerDeadline(), farewell.deadline());
  }

  public long nextDeadline() {
    long sendNanos = Math.min(sender.sendDeadline(), receiver.acks.dueNanos());
    return Math.min(timerDeadline(), Math.max(sendNanos, retryNanos));
  }

  /** Whether everything queued has been delivered. */
  public boolean isDrained() {
    return sender.isDrained();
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

  private boolean sendAck(long nowNanos) {
    AckHeader ack = port.writer.startAck(peer);
    receiver.describe(nowNanos, ack);
    ack.setCredit(byteCredit.ownLimit(), envelopeCredit.ownLimit());
    ack.setCloseStep(farewell.step());
    if (!port.trySendUrgent(nowNanos, peer, port.writer.sealAck())) {
      return false;
    }
    receiver.onAckSent(nowNanos);
    byteCredit.onTold();
    envelopeCredit.onTold();
    port.tally().count(Counter.ACKS_SENT);
    return true;
  }
}
