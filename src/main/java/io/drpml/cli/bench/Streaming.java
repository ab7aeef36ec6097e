package io.drpml.cli.bench;

import io.drpml.Communicator;

/** Windows of non-blocking sends from one buffer, each answered by an empty message. */
record Streaming(Partner partner, boolean receiving) {
  /** Returns the number of messages received. The end is in terms of {@link System#nanoTime}. */
  long runUntil(long end) {
    long messages = 0;
    if (!receiving) {
      while (sendWindow()) {}
      return messages;
    }
    for (boolean more = true; more; messages += Partner.WINDOW) {
      partner.receiveWindow();
      more = System.nanoTime() - end < 0;
      partner.signal(more ? Partner.DATA : Partner.STOP);
    }
    return messages;
  }

  private boolean sendWindow() {
    partner.sendWindow();
    return partner.receive(Communicator.ANY_TAG) == Partner.DATA;
  }
}
