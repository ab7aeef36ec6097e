package io.drpml.engine;

import io.drpml.Counter;
import io.drpml.MessageBuffer;
import io.drpml.Status;
import io.drpml.TruncatedMessageException;

/** A receive. It ends when the matched message's data is in its buffer. */
final class ReceiveOperation extends Inquiry {
  final MessageBuffer buffer;

  ReceiveOperation(Engine engine, MessageBuffer buffer, Context context, int source, int tag) {
    super(engine, context, source, tag);
    this.buffer = buffer;
  }

  /** The bytes of the matched message that the buffer has room for. */
  long acceptedBytes() {
    return Math.min(messageBytes, buffer.bytes());
  }

  void onFilled() {
    engine.tally().count(Counter.MESSAGES_RECEIVED);
    if (messageBytes > buffer.bytes()) {
      Status status = status();
      fail(() -> new TruncatedMessageException(status, buffer.bytes()));
    } else {
      complete();
    }
  }

  @Override
  String kind() {
    return "receive";
  }
}
