package io.drpml.engine;

import io.drpml.trace.Tracer;

/** Tells a trace of an operation that has just started, and later of its end. */
final class MessageTracing {
  private MessageTracing() {}

  static void follow(SendOperation send, Tracer tracer) {
    int peer = send.peer.rank;
    long bytes = send.data.bytes();
    long message = tracer.onMessageStart(true, peer, send.context.id, send.tag, bytes);
    send.listen(() -> tracer.onMessageEnd(message, wentWell(send), peer, send.tag, bytes));
  }

  /** The source and the tag are those asked for, which a match may have replaced already. */
  static void follow(ReceiveOperation receive, int source, int tag, Tracer tracer) {
    long message =
        tracer.onMessageStart(false, source, receive.context.id, tag, receive.buffer.bytes());
    receive.listen(
        () ->
            tracer.onMessageEnd(
                message, wentWell(receive), receive.source, receive.tag, receive.messageBytes));
  }

  private static boolean wentWell(Operation operation) {
    return operation.hasCompleted() && !operation.hasFailed();
  }
}
