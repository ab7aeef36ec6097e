package io.drpml.engine;

import io.drpml.Communicator;
import io.drpml.Counter;
import io.drpml.MessageBuffer;
import io.drpml.Status;
import io.drpml.TruncatedMessageException;
import io.drpml.matching.Entry;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** A receive. Its source and tag are the ones asked for until it is matched, then the message's. */
final class ReceiveOperation extends Operation {
  int source;
  int tag;
  long messageBytes;
  boolean cancelled;

  /** Set while the receive is posted and unmatched. */
  @Nullable Entry<ReceiveOperation> ticket;

  ReceiveOperation(Engine engine, MessageBuffer into, int source, int tag) {
    super(engine, into);
    this.source = source;
    this.tag = tag;
  }

  void onMatched(int messageSource, int messageTag, long bytes) {
    source = messageSource;
    tag = messageTag;
    messageBytes = bytes;
  }

  /** The bytes of the matched message that the buffer has room for. */
  long acceptedBytes() {
    return Math.min(messageBytes, buffer.bytes());
  }

  void onFilled() {
    engine.tally().count(Counter.MESSAGES_RECEIVED);
    if (messageBytes > buffer.bytes()) {
      fail(() -> new TruncatedMessageException(status(), buffer.bytes()));
    } else {
      complete();
    }
  }

  @Override
  Status status() {
    return engine.status(source, tag, messageBytes);
  }

  @Override
  boolean tryCancel() {
    if (ticket != null) {
      engine.mailbox().withdraw(this);
      cancelled = true;
      fail(() -> new CancellationException("Cancelled: " + this + "."));
    }
    return cancelled;
  }

  @Override
  public String toString() {
    return "the receive from "
        + (source == Communicator.ANY_SOURCE ? "any rank" : "rank " + source)
        + (tag == Communicator.ANY_TAG ? " with any tag" : " with tag " + tag);
  }
}
