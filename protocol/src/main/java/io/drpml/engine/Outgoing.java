package io.drpml.engine;

import io.drpml.PeerFailedException;
import io.drpml.reliability.Link;
import io.drpml.reliability.Outbox;
import io.drpml.wire.EnvelopeHeader;
import io.drpml.wire.GrantHeader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;

/**
 * The sends to one peer. Each leaves as an eager message or as an envelope, strictly in the order
 * started, which is why none overtakes another.
 */
final class Outgoing {
  private final Peer peer;
  private final int eagerBytes;
  private Handles handles = new Handles();
  private ArrayDeque<SendOperation> waitingForCredit = new ArrayDeque<>(0);
  private final List<FlushOperation> flushes = new ArrayList<>(0);
  private boolean finished;

  Outgoing(Peer peer, int eagerBytes) {
    this.peer = peer;
    this.eagerBytes = eagerBytes;
  }

  boolean isIdle() {
    return handles.isEmpty() && waitingForCredit.isEmpty();
  }

  /** Gives back what a flood of sends has left. */
  void trim() {
    if (isIdle()) {
      handles = new Handles();
      waitingForCredit = new ArrayDeque<>(0);
    }
  }

  List<SendOperation> started() {
    return handles.all();
  }

  Collection<SendOperation> withoutCredit() {
    return waitingForCredit;
  }

  boolean waitsForCredit() {
    return !waitingForCredit.isEmpty();
  }

  /** Whether a standard send of this size would be copied and done at once. */
  boolean copiesAtOnce(long bytes) {
    return waitingForCredit.isEmpty()
        && bytes <= eagerBytes
        && peer.link.hasCredit(Link.eagerCost(bytes));
  }

  void start(SendOperation send) {
    if (!waitingForCredit.isEmpty() || !tryQueue(send)) {
      waitingForCredit.addLast(send);
    }
  }

  FlushOperation flush() {
    FlushOperation flush = new FlushOperation(peer.engine, peer.rank);
    flushes.add(flush);
    flush.listen(() -> flushes.remove(flush));
    flush.behind = waitingForCredit.peekLast();
    if (flush.behind == null) {
      watchDeliveries(flush);
    }
    return flush;
  }

  void onCreditChanged() {
    while (!waitingForCredit.isEmpty() && tryQueue(waitingForCredit.getFirst())) {
      SendOperation queued = waitingForCredit.removeFirst();
      if (!flushes.isEmpty()) {
        flushes.stream()
            .filter(flush -> flush.behind == queued)
            .toList()
            .forEach(this::watchDeliveries);
      }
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
        || grant.grantedBytes() > send.data.bytes() - send.queuedBytes) {
      return false;
    }
    if (grant.grantedBytes() > 0) {
      peer.link.outbox().addTransfer(send.data, send.queuedBytes, grant.grantedBytes(), send);
      send.queuedBytes += grant.grantedBytes();
      send.awaitedReceipts++;
    }
    send.matched = grant.kind() != GrantHeader.MORE;
    send.refused = grant.kind() == GrantHeader.REFUSED;
    completeIfFinished(send);
    return true;
  }

  void completeIfFinished(SendOperation send) {
    if (!send.matched || send.awaitedReceipts > 0) {
      return;
    }
    handles.remove(send);
    if (send.refused) {
      fail(
          send,
          () ->
              new PeerFailedException(
                  peer.rank,
                  "Rank "
                      + peer.rank
                      + " closed, or freed the communicator, with no receive for "
                      + send
                      + "."));
    } else {
      send.complete();
    }
  }

  /** The link must have let go of the buffers. */
  void failAll(Supplier<RuntimeException> cause) {
    List.copyOf(flushes).forEach(flush -> flush.fail(cause));
    List<SendOperation> sends = new ArrayList<>(handles.all());
    sends.forEach(handles::remove);
    sends.addAll(waitingForCredit);
    waitingForCredit.clear();
    sends.forEach(send -> fail(send, cause));
  }

  private void fail(SendOperation send, Supplier<RuntimeException> cause) {
    peer.engine.losses.onSendFailed(send);
    send.fail(cause);
  }

  /** An eager message is delivered with its bundle, and any other when its send ends. */
  private void watchDeliveries(FlushOperation flush) {
    flush.behind = null;
    for (SendOperation send : handles.all()) {
      if (!send.eager) {
        flush.expectOneMore();
        send.listen(flush::onDelivered);
      }
    }
    peer.link.afterQueuedBundles(flush);
  }

  private boolean tryQueue(SendOperation send) {
    Link link = peer.link;
    long bytes = send.data.bytes();
    boolean small = bytes <= eagerBytes;
    if (small && link.hasCredit(Link.eagerCost(bytes))) {
      link.useCredit(Link.eagerCost(bytes));
      queueEager(send);
      return true;
    }
    // Only a receiver that is full gets envelopes of small messages; a slow link is waited for.
    if (!link.hasCredit(0) || (small && link.mayGetCredit())) {
      return false;
    }
    link.useCredit(0);
    handles.add(send);
    link.outbox().addRndv(send.context.id, send.tag, send.handle, bytes);
    return true;
  }

  private void queueEager(SendOperation send) {
    Outbox outbox = peer.link.outbox();
    send.eager = true;
    send.queuedBytes = send.data.bytes();
    if (send.synchronous) {
      handles.add(send);
      send.awaitedReceipts++;
      outbox.addMatch(send.context.id, send.tag, send.handle, send.data, send);
    } else {
      outbox.addMatch(send.context.id, send.tag, EnvelopeHeader.NO_HANDLE, send.data, null);
      send.complete();
    }
  }
}
