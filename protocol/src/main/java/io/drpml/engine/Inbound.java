package io.drpml.engine;

import io.drpml.Counter;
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
  private final Tally tally;
  private final MatchHeader match = new MatchHeader();
  private final RndvHeader rndv = new RndvHeader();
  private final GrantHeader grant = new GrantHeader();
  private long latestNanos;

  Inbound(Identity self, Peers peers, Mailbox mailbox, Tally tally) {
    this.gate = new Gate(self);
    this.peers = peers;
    this.mailbox = mailbox;
    this.tally = tally;
  }

  /** When the last frame was read: a fresher clock than the start of the pass. */
  long latestNanos() {
    return latestNanos;
  }

  @Override
  public void onFrame(long readNanos, Memory memory, int offset, int length) {
    latestNanos = Math.max(latestNanos, readNanos);
    switch (gate.check(memory, offset, length)) {
      case SOUND -> dispatch(true);
      case BAD_PAYLOAD -> {
        tally.count(Counter.PAYLOAD_CHECKSUM_FAILURES);
        dispatch(false);
      }
      case BAD_HEADER -> tally.count(Counter.HEADER_CHECKSUM_FAILURES);
      case FOREIGN, OUT_OF_RANGE -> tally.count(Counter.FRAMES_REFUSED);
    }
  }

  private void dispatch(boolean intact) {
    FrameHeader header = gate.header();
    Peer peer = peers.get(header.source());
    if (peer.hasFailed()) {
      return;
    }
    peer.everHeard = true;
    peer.heardSinceSweep = true;
    peers.activate(peer);
    if (!intact) {
      peer.link.onDamagedFragment(latestNanos, gate.frag());
      return;
    }
    switch (header.type()) {
      case MATCH, RNDV, GRANT, FRAG -> peer.link.onFragment(latestNanos, gate.frag());
      case ACK -> peer.onAck(latestNanos, gate.ack());
      case NACK -> peer.link.onNack(header);
      case PING -> peer.link.onPing(latestNanos, header);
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
        mailbox.onMessage(from, message);
      } else if (grant.kind() == GrantHeader.FINISHED) {
        from.onFinished();
      } else if (!from.outgoing.onGrant(grant)) {
        from.onViolation("a grant for nothing that waits for one");
      }
    }
  }
}
