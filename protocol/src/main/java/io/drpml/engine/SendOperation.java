package io.drpml.engine;

import io.drpml.MessageBuffer;
import io.drpml.Status;
import io.drpml.reliability.Receipt;

/** A send. One that has a handle is done when it is matched and all that it sent is delivered. */
final class SendOperation extends Operation implements Receipt {
  final Peer peer;
  final MessageBuffer data;
  final Context context;
  final int tag;
  final boolean synchronous;
  int handle;
  boolean eager;

  /** Whether the last grant has come. */
  boolean matched;

  boolean refused;

  /** The bytes that have been queued for the link. */
  long queuedBytes;

  int awaitedReceipts;

  SendOperation(Peer peer, MessageBuffer data, Context context, int tag, boolean synchronous) {
    super(peer.engine);
    this.peer = peer;
    this.data = data;
    this.context = context;
    this.tag = tag;
    this.synchronous = synchronous;
  }

  @Override
  public void onDelivered() {
    awaitedReceipts--;
    peer.outgoing.completeIfFinished(this);
  }

  @Override
  Status status() {
    return engine.status(context.rankOf(engine.rank()), tag, data.bytes());
  }

  @Override
  public String toString() {
    return "the send of "
        + data.bytes()
        + " bytes to "
        + context.nameOf(peer.rank)
        + context.describe(tag);
  }
}
