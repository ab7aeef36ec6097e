package io.drpml.reliability;

import static com.google.common.base.Preconditions.checkArgument;
import static io.drpml.transport.Transport.NEVER;

import io.drpml.Counter;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.mechanism.Checksum;
import io.drpml.mechanism.Mechanisms;
import io.drpml.mechanism.Setup;
import io.drpml.trace.Tracer;
import io.drpml.transport.BlockPool;
import io.drpml.transport.Memory;
import io.drpml.transport.Priority;
import io.drpml.transport.Rail;
import io.drpml.transport.Recycler;
import io.drpml.transport.SelfLoop;
import io.drpml.transport.Transport;
import io.drpml.wire.FragHeader;
import io.drpml.wire.FrameWriter;
import io.drpml.wire.GrantHeader;
import io.drpml.wire.Identity;
import io.drpml.wire.MatchHeader;
import io.drpml.wire.RndvHeader;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rank's end of all its links: the rails, and the memory and counts that they share. */
public final class Port {
  private static final ByteBuffer NO_PAYLOAD = ByteBuffer.allocate(0);

  final int rank;
  final List<Rail> rails;
  final Recycler<SendVfrag> sendVfrags;
  final Recycler<ReceiveVfrag> receiveVfrags;
  final Registrations registrations;
  final MatchHeader match = new MatchHeader();
  final RndvHeader rndv = new RndvHeader();
  final GrantHeader grant = new GrantHeader();
  final FrameWriter writer;
  final ReceiveBudget[] receiveBudgets;
  final Mechanisms mechanisms;
  final Setup setup;
  final boolean keepsOutOfOrder;
  Tracer tracer = Tracer.OFF;

  private final Transport[] transports;
  private final LinkLimits limits;
  private final BlockPool pool = new BlockPool();
  private final Tally tally = new Tally();
  private @Nullable Memory packingSpace;
  private long drainedNanos;

  public Port(Identity self, Settings settings, List<Rail> rails) {
    checkArgument(
        !rails.isEmpty() && rails.size() <= Rail.MAX_RAILS,
        "A rank has 1 to %s rails, not %s",
        Rail.MAX_RAILS,
        rails.size());
    this.rails = List.copyOf(rails);
    rank = self.rank();
    transports = rails.stream().map(Rail::transport).toArray(Transport[]::new);
    // Any fragment must fit any rail, since its resend may take another.
    limits =
        LinkLimits.of(
            settings,
            Arrays.stream(transports)
                .mapToInt(each -> each.limits().frameBytes())
                .min()
                .orElseThrow());
    receiveBudgets =
        Arrays.stream(transports)
            .map(each -> new ReceiveBudget(each.limits().receiveBufferBytes()))
            .toArray(ReceiveBudget[]::new);
    transports[0] = new SelfLoop(rank, transports[0]);
    int initial = settings.get(Setting.FREE_LIST_NUM);
    int increment = settings.get(Setting.FREE_LIST_INC);
    sendVfrags = new Recycler<>(SendVfrag::new, initial, increment);
    receiveVfrags = new Recycler<>(ReceiveVfrag::new, initial, increment);
    registrations = new Registrations(tally);
    mechanisms = Mechanisms.of(settings);
    setup =
        new Setup(settings, FragHeader.BYTES + limits.fragmentBytes(), limits.counterStart() + 1);
    keepsOutOfOrder = mechanisms.newRecovery(setup).keepsOutOfOrder();
    writer = new FrameWriter(self, settings.get(Setting.NETWORK_ORDER), newChecksum());
  }

  public Checksum newChecksum() {
    return mechanisms.newChecksum(setup);
  }

  /** Comes before the first frame. */
  public void traceTo(Tracer newTracer) {
    tracer = newTracer;
    Arrays.setAll(transports, rail -> tracer.tap(rail, transports[rail], newChecksum()));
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

  public int railCount() {
    return transports.length;
  }

  public Transport transport(int rail) {
    return transports[rail];
  }

  /** Returns the time at which the writing ended. */
  public long flush(long nowNanos) {
    long flushedNanos = nowNanos;
    for (Transport transport : transports) {
      flushedNanos = Math.max(flushedNanos, transport.flush(nowNanos));
    }
    tracer.flush();
    return flushedNanos;
  }

  public long nextDeadline() {
    long deadline = NEVER;
    for (Transport transport : transports) {
      deadline = Math.min(deadline, transport.nextDeadline());
    }
    return deadline;
  }

  /** Whatever is read from now on did not wait to be read before this time. */
  public void onInputDrained(long nowNanos) {
    drainedNanos = nowNanos;
  }

  /** The longest that a frame read at this time can have lain unread. */
  long unreadNanos(long readNanos) {
    return Math.max(0, readNanos - drainedNanos);
  }

  /** Room for one fragment of data that cannot be sent from where it lies. */
  Memory packingSpace() {
    if (packingSpace == null) {
      packingSpace = Memory.allocate(limits.fragmentBytes());
    }
    return packingSpace;
  }

  boolean trySend(long nowNanos, int rail, int peer, ByteBuffer header, ByteBuffer payload) {
    int bytes = header.remaining() + payload.remaining();
    return count(
        transports[rail].trySend(nowNanos, peer, Priority.LOW, header, payload), peer, bytes);
  }

  /** A ping is numbered like a fragment, and passing one would make that one look lost. */
  boolean trySendPing(long nowNanos, int rail, int peer, ByteBuffer frame) {
    return trySend(nowNanos, rail, peer, frame, NO_PAYLOAD);
  }

  /** For ACKs and NACKs. */
  boolean trySendUrgent(long nowNanos, int rail, int peer, ByteBuffer frame) {
    int bytes = frame.remaining();
    return count(
        transports[rail].trySend(nowNanos, peer, Priority.HIGH, frame, NO_PAYLOAD), peer, bytes);
  }

  private boolean count(boolean taken, int peer, int frameBytes) {
    if (taken && peer != rank) {
      tally.count(Counter.FRAMES_SENT);
      tally.add(Counter.WIRE_BYTES_SENT, frameBytes);
    }
    return taken;
  }
}
