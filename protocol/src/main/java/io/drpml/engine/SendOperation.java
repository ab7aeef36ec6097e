package io.drpml.engine;

import io.drpml.MessageBuffer;
import io.drpml.Status;
import io.drpml.reliability.Receipt;

/** A send. One that has a handle is done when it is matched and all that it sent is delivered. */
final class SendOperation extends Operation implements Receipt {
  final int destination;
  final long context;
  final int tag;
  final SendMode mode;
  int handle;

  /** Whether the last grant has come. */
  boolean matched;

  boolean refused;

  /** The bytes that have been queued for the link. */
  long queuedBytes;

  int awaitedReceipts;

  private final Outgoing outgoing;

  SendOperation(
      Outgoing outgoing, Peer peer, MessageBuffer data, long context, int tag, SendMode mode) {
    super(peer.engine, data);
    this.outgoing = outgoing;
    this.destination = peer.rank;
    this.context = context;
    this.tag = tag;
    this.mode = mode;
  }

  @Override
  public void onDelivered() {
    awaitedReceipts--;
    outgoing.completeIfFinished(this);
  }

  @Override
  Status status() {
    return engine.status(engine.rank(), tag, buffer.bytes());
  }

  @Override
  boolean tryCancel() {
    return false;
  }

  @Override
  public String toString() {
    return "the send of " + buffer.bytes() + " bytes to rank " + destination + " with tag " + tag;
  }
}
