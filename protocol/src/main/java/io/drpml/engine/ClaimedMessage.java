package io.drpml.engine;

import io.drpml.Message;
import io.drpml.MessageBuffer;
import io.drpml.Request;
import io.drpml.Status;

/** What a matched probe gives its caller. */
record ClaimedMessage(ProbeOperation probe, Status status) implements Message {
  @Override
  public Status recv(MessageBuffer into) {
    return probe.engine.driver().locked(() -> start(into).finish());
  }

  @Override
  public Request irecv(MessageBuffer into) {
    return probe.engine.driver().locked(() -> start(into));
  }

  private ReceiveOperation start(MessageBuffer into) {
    Endpoint.checkWritable(into);
    Engine engine = probe.engine;
    engine.checkOpen();
    ReceiveOperation receive =
        new ReceiveOperation(engine, into, probe.context, probe.source, probe.tag);
    engine.mailbox().receiveClaimed(probe, receive);
    engine.sendAnswers(probe.source);
    return receive;
  }
}
