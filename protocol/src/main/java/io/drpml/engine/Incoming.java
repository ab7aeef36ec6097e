package io.drpml.engine;

import io.drpml.reliability.Landing;
import io.drpml.transport.Memory;
import io.drpml.wire.EnvelopeHeader;
import io.drpml.wire.GrantHeader;
import java.util.ArrayDeque;
import java.util.function.Supplier;

/** The receives that one peer's messages have matched, until their data is in place. */
final class Incoming {
  private final Peer peer;
  private final ArrayDeque<ReceiveOperation> landing = new ArrayDeque<>(0);

  Incoming(Peer peer) {
    this.peer = peer;
  }

  boolean isIdle() {
    return landing.isEmpty();
  }

  /** The receive has matched a message whose data is here. */
  void acceptEager(ReceiveOperation receive, int handle, Memory data, int offset) {
    receive.buffer.unpack(0, data.buffer(), offset, (int) receive.acceptedBytes());
    answer(handle, GrantHeader.LAST, 0);
    releaseCredit(receive.messageBytes);
    receive.onFilled();
  }

  /** The receive has matched a message whose data is still with the sender. */
  void acceptRendezvous(ReceiveOperation receive, int handle) {
    long bytes = receive.acceptedBytes();
    answer(handle, GrantHeader.LAST, bytes);
    releaseCredit(0);
    if (bytes == 0) {
      receive.onFilled();
      return;
    }
    landing.addLast(receive);
    peer.link.addLanding(
        new Landing(receive.buffer, 0, bytes) {
          @Override
          protected void onLanded() {
            landing.removeFirst().onFilled();
          }
        });
  }

  /** The message will never be received. */
  void refuse(int handle, long eagerBytes) {
    answer(handle, GrantHeader.REFUSED, 0);
    releaseCredit(eagerBytes);
  }

  /** The link must have let go of the buffers. */
  void failAll(Supplier<RuntimeException> cause) {
    landing.forEach(receive -> receive.fail(cause));
    landing.clear();
  }

  private void answer(int handle, int kind, long bytes) {
    if (handle != EnvelopeHeader.NO_HANDLE && peer.isUsable()) {
      peer.link.outbox().addGrant(handle, kind, bytes);
      peer.engine.onAnswerQueued(peer);
    }
  }

  private void releaseCredit(long eagerBytes) {
    if (peer.link.releaseCredit(eagerBytes) && peer.isUsable()) {
      peer.engine.onAnswerQueued(peer);
    }
  }
}
