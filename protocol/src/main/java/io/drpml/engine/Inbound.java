package io.drpml.engine;

import io.drpml.Counter;
import io.drpml.reliability.Link;
import io.drpml.reliability.Port;
import io.drpml.reliability.Tally;
import io.drpml.transport.FrameSink;
import io.drpml.transport.Memory;
import io.drpml.wire.EnvelopeHeader;
import io.drpml.wire.FrameHeader;
import io.drpml.wire.FrameType;
import io.drpml.wire.Gate;
import io.drpml.wire.GrantHeader;
import io.drpml.wire.Identity;
import io.drpml.wire.MatchHeader;
import io.drpml.wire.RecordHeader;
import io.drpml.wire.RndvHeader;

/** Takes each received frame through the gate and to its peer, and each record to its place. */
final class Inbound implements FrameSink {
  private final Gate gate;
  private final Peers peers;
  private final Mailbox mailbox;
  private final Port port;
  private final Tally tally;
  private final MatchHeader match = new MatchHeader();
  private final RndvHeader rndv = new RndvHeader();
  private final GrantHeader grant = new GrantHeader();
  private long latestNanos;
  private int rail;

  Inbound(Identity self, Peers peers, Mailbox mailbox, Port port) {
    this.gate = new Gate(self, port.newChecksum());
    this.peers = peers;
    this.mailbox = mailbox;
    this.port = port;
    tally = port.tally();
  }

  /** When the last frame was read: a fresher clock than the start of the pass. */
  long latestNanos() {
    return latestNanos;
  }

  /** Reads each rail once. Returns zero when there was no input. */
  int poll(long nowNanos) {
    int work = 0;
    for (rail = 0; rail < port.railCount(); rail++) {
      work += port.transport(rail).poll(nowNanos, this);
    }
    return work;
  }

  @Override
  public void onFrame(long readNanos, Memory memory, int offset, int length) {
    latestNanos = Math.max(latestNanos, readNanos);
    switch (gate.check(memory, offset, length)) {
      case SOUND -> dispatch(length, true);
      case BAD_PAYLOAD -> {
        tally.count(Counter.PAYLOAD_CHECKSUM_FAILURES);
        dispatch(length, false);
      }
      case BAD_HEADER -> onDamagedHeader(gate.likelySource(memory, offset, length));
      case FOREIGN, OUT_OF_RANGE -> tally.count(Counter.FRAMES_REFUSED);
    }
  }

  @Override
  public void onStranger() {
    tally.count(Counter.STRANGERS_REFUSED);
  }

  /** The answer to a ping shows at once what the old connection lost. */
  @Override
  public void onReconnected(int rank) {
    tally.count(Counter.RECONNECTIONS);
    Peer peer = peers.get(rank);
    if (peer.isAwaited()) {
      peers.ping(peer);
    }
  }

  private void onDamagedHeader(int likelySource) {
    tally.count(Counter.HEADER_CHECKSUM_FAILURES);
    if (likelySource != Gate.UNKNOWN_SOURCE) {
      peers.get(likelySource).link.onDamagedFrame(rail);
    }
  }

  private void dispatch(int length, boolean intact) {
    FrameHeader header = gate.header();
    Peer peer = peers.get(header.source());
    if (peer.hasFailed()) {
      return;
    }
    peer.everHeard = true;
    peer.heardSinceSweep = true;
    peers.activate(peer);
    if (!intact) {
      peer.link.onDamagedFrame(rail);
      peer.link.onDamagedFragment(latestNanos, rail, gate.frag());
      return;
    }
    peer.link.onHeard(rail, length);
    switch (header.type()) {
      case MATCH, RNDV, GRANT, FRAG -> peer.link.onFragment(latestNanos, rail, gate.frag());
      case ACK -> peer.onAck(latestNanos, gate.ack());
      case NACK -> peer.link.onNack(header);
      case PING -> peer.link.onPing(latestNanos, rail, header);
    }
  }

  void readBundle(
      Peer from, FrameType type, boolean networkOrder, Memory memory, int offset, int length) {
    RecordHeader header = type == FrameType.MATCH ? match : type == FrameType.RNDV ? rndv : grant;
    int end = offset + length;
    for (int at = offset; at < end && !from.hasFailed(); ) {
      if (!Gate.checkRecord(header, memory, at, end, networkOrder)) {
        from.onViolation("a malformed " + type + " record");
        return;
      }
      at += header.recordBytes();
      if (header instanceof EnvelopeHeader message) {
        if (from.link.takeCredit(header == match ? Link.eagerCost(message.messageBytes()) : 0)) {
          mailbox.onMessage(from, message);
        } else {
          from.onViolation("more than its credit allows");
        }
      } else if (grant.kind() == GrantHeader.FINISHED) {
        from.onFinished();
      } else if (!from.outgoing.onGrant(grant)) {
        from.onViolation("a grant for nothing that waits for one");
      }
    }
  }
}
