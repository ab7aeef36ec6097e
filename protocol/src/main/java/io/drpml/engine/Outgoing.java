package io.drpml.engine;

import io.drpml.MessageBuffer;
import io.drpml.PeerFailedException;
import io.drpml.reliability.Link;
import io.drpml.reliability.Outbox;
import io.drpml.wire.EnvelopeHeader;
import io.drpml.wire.GrantHeader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * The sends to one peer. Each leaves as an eager message or as an envelope, strictly in the order
 * started, which is why none overtakes another.
 */
final class Outgoing {
  private final Peer peer;
  private final int eagerBytes;
  private final Handles handles = new Handles();
  private final ArrayDeque<SendOperation> waitingForCredit = new ArrayDeque<>(0);
  private boolean finished;

  Outgoing(Peer peer, int eagerBytes) {
    this.peer = peer;
    this.eagerBytes = eagerBytes;
  }

  boolean isIdle() {
    return handles.isEmpty() && waitingForCredit.isEmpty();
  }

  boolean waitsForCredit() {
    return !waitingForCredit.isEmpty();
  }

  SendOperation start(MessageBuffer data, long context, int tag, SendMode mode) {
    SendOperation send = new SendOperation(this, peer, data, context, tag, mode);
    if (!waitingForCredit.isEmpty() || !tryQueue(send)) {
      waitingForCredit.addLast(send);
    }
    return send;
  }

  void onCreditChanged() {
    while (!waitingForCredit.isEmpty() && tryQueue(waitingForCredit.getFirst())) {
      waitingForCredit.removeFirst();
    }
  }

  /**
   * A close that waits for a match says so, or it and a peer that waits for more would deadlock.
   */
  void finish() {
    if (!finished && !handles.isEmpty() && waitingForCredit.isEmpty()) {
      finished = true;
      peer.link.outbox().addGrant(EnvelopeHeader.NO_HANDLE, GrantHeader.FINISHED, 0);
    }
  }

  /** Returns false if no send could have been given this grant. */
  boolean onGrant(GrantHeader grant) {
    SendOperation send = handles.get(grant.handle());
    if (send == null
        || send.matched
        || grant.grantedBytes() > send.buffer.bytes() - send.queuedBytes) {
      return false;
    }

    if (grant.grantedBytes() > 0) {
      peer.link.outbox().addTransfer(send.buffer, send.queuedBytes, grant.grantedBytes(), send);
      send.queuedBytes += grant.grantedBytes();
      send.awaitedReceipts++;
    }
    send.matched = grant.kind() != GrantHeader.MORE;
    send.refused = grant.kind() == GrantHeader.REFUSED;
    completeIfFinished(send);
    return true;
  }

  void completeIfFinished(SendOperation send) {
    if (send.matched && send.awaitedReceipts == 0) {
      handles.remove(send);
      if (send.refused) {
        peer.engine.onLostMessages(refusal(send));
        send.fail(refusal(send));
      } else {
        send.complete();
      }
    }
  }

  /** Returns how many sends failed. The link must have let go of their buffers. */
  int failAll(Supplier<RuntimeException> cause) {
    List<SendOperation> sends = new ArrayList<>(handles.all());
    sends.forEach(handles::remove);
    sends.addAll(waitingForCredit);
    waitingForCredit.clear();
    sends.forEach(send -> send.fail(cause));
    return sends.size();
  }

  private Supplier<RuntimeException> refusal(SendOperation send) {
    return () ->
        new PeerFailedException(
            peer.rank, "Rank " + peer.rank + " closed with no receive for " + send + ".");
  }

  private boolean tryQueue(SendOperation send) {
    Link link = peer.link;
    long bytes = send.buffer.bytes();
    boolean small = bytes <= eagerBytes;
    if (small && link.hasCredit(bytes)) {
      link.useCredit(bytes);
      queueEager(send);
      return true;
    }
    // Only a receiver that is full gets envelopes of small messages; a slow link is waited for.
    if (!link.hasCredit(0) || (small && link.mayGetCredit())) {
      return false;
    }
    link.useCredit(0);
    handles.add(send);
    link.outbox().addRndv(send.context, send.tag, send.handle, bytes);
    return true;
  }

  private void queueEager(SendOperation send) {
    Outbox outbox = peer.link.outbox();
    send.queuedBytes = send.buffer.bytes();
    if (send.mode == SendMode.SYNCHRONOUS) {
      handles.add(send);
      send.awaitedReceipts++;
      outbox.addMatch(send.context, send.tag, send.handle, send.buffer, send);
    } else {
      outbox.addMatch(send.context, send.tag, EnvelopeHeader.NO_HANDLE, send.buffer, null);
      send.complete();
    }
  }
}
