package io.drpml.reliability;

import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.transport.BlockPool;
import io.drpml.transport.Memory;
import io.drpml.transport.Priority;
import io.drpml.transport.Recycler;
import io.drpml.transport.Transport;
import io.drpml.wire.FrameWriter;
import io.drpml.wire.GrantHeader;
import io.drpml.wire.Identity;
import io.drpml.wire.MatchHeader;
import io.drpml.wire.RndvHeader;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A rank's end of all its links: the transport, and the memory and counts that they share. */
public final class Port {
  private static final ByteBuffer NO_PAYLOAD = ByteBuffer.allocate(0);

  final Recycler<SendVfrag> sendVfrags;
  final Recycler<ReceiveVfrag> receiveVfrags;
  final Registrations registrations;
  final MatchHeader match = new MatchHeader();
  final RndvHeader rndv = new RndvHeader();
  final GrantHeader grant = new GrantHeader();
  final FrameWriter writer;
  final ReceiveBudget receiveBudget;

  private final Transport transport;
  private final LinkLimits limits;
  private final BlockPool pool = new BlockPool();
  private final Tally tally = new Tally();
  private @Nullable Memory packingSpace;
  private long drainedNanos;

  public Port(Identity self, Settings settings, Transport transport) {
    this.transport = transport;
    limits = LinkLimits.of(settings, transport.limits());
    int initial = settings.get(Setting.FREE_LIST_NUM);
    int increment = settings.get(Setting.FREE_LIST_INC);
    sendVfrags = new Recycler<>(SendVfrag::new, initial, increment);
    receiveVfrags = new Recycler<>(ReceiveVfrag::new, initial, increment);
    registrations = new Registrations(tally);
    writer = new FrameWriter(self, settings.get(Setting.NETWORK_ORDER));
    receiveBudget = new ReceiveBudget(transport.limits().receiveBufferBytes());
  }

  public LinkLimits limits() {
    return limits;
  }

  public BlockPool pool() {
    return pool;
  }

  public Tally tally() {
    return tally;
  }

  /** Whatever is read from now on did not wait to be read before this time. */
  public void onInputDrained(long nowNanos) {
    drainedNanos = nowNanos;
  }

  /** The longest that a frame read at this time can have lain unread. */
  long unreadNanos(long readNanos) {
    return Math.max(0, readNanos - drainedNanos);
  }

  boolean controlsCongestion() {
    return transport.limits().controlsCongestion();
  }

  /** Room for one fragment of data that cannot be sent from where it lies. */
  Memory packingSpace() {
    if (packingSpace == null) {
      packingSpace = Memory.allocate(limits.fragmentBytes());
    }
    return packingSpace;
  }

  boolean trySend(long nowNanos, int peer, ByteBuffer header, ByteBuffer payload) {
    return transport.trySend(nowNanos, peer, Priority.LOW, header, payload);
  }

  /** A ping is numbered like a fragment, and passing one would make that one look lost. */
  boolean trySendPing(long nowNanos, int peer, ByteBuffer frame) {
    return trySend(nowNanos, peer, frame, NO_PAYLOAD);
  }

  /** For ACKs and NACKs. */
  boolean trySendUrgent(long nowNanos, int peer, ByteBuffer frame) {
    return transport.trySend(nowNanos, peer, Priority.HIGH, frame, NO_PAYLOAD);
  }
}
