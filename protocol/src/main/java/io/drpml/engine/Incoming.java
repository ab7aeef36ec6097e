package io.drpml.engine;

import io.drpml.Counter;
import io.drpml.reliability.Landing;
import io.drpml.reliability.Link;
import io.drpml.transport.Memory;
import io.drpml.wire.EnvelopeHeader;
import io.drpml.wire.GrantHeader;
import io.drpml.wire.MatchHeader;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The receives that one peer's messages have matched, until their data is in place. The largest are
 * pulled piece by piece, so that other messages can come between the pieces.
 */
final class Incoming {
  private final Peer peer;
  private final PullLimits limits;
  private final ArrayDeque<Piece> granted = new ArrayDeque<>(0);
  private final ArrayDeque<Pull> pulls = new ArrayDeque<>(0);
  private long grantedBytes;

  /** A message of which some is still to be granted. */
  private static final class Pull {
    final ReceiveOperation receive;
    final int handle;
    long offset;

    Pull(ReceiveOperation receive, int handle) {
      this.receive = receive;
      this.handle = handle;
    }
  }

  private final class Piece extends Landing {
    final ReceiveOperation receive;
    final boolean last;

    Piece(ReceiveOperation receive, long offset, long bytes) {
      super(receive.buffer, offset, bytes);
      this.receive = receive;
      last = offset + bytes == receive.acceptedBytes();
    }

    @Override
    protected void onLanded(long bytes) {
      granted.removeFirst();
      grantedBytes -= bytes;
      if (last) {
        receive.onFilled();
      }
      pullMore();
    }
  }

  Incoming(Peer peer, PullLimits limits) {
    this.peer = peer;
    this.limits = limits;
  }

  boolean isIdle() {
    return granted.isEmpty();
  }

  List<ReceiveOperation> filling() {
    return Stream.concat(
            granted.stream().map(piece -> piece.receive), pulls.stream().map(pull -> pull.receive))
        .distinct()
        .toList();
  }

  /** The receive has matched the message that is being read. */
  void accept(ReceiveOperation receive, EnvelopeHeader message) {
    if (message instanceof MatchHeader match) {
      acceptEager(receive, match.handle(), match.memory(), match.dataOffset());
    } else {
      acceptRendezvous(receive, message.handle());
    }
  }

  /** The receive has matched a message whose data is here. */
  void acceptEager(ReceiveOperation receive, int handle, Memory data, int offset) {
    receive.buffer.unpack(0, data.buffer(), offset, (int) receive.acceptedBytes());
    answer(handle, GrantHeader.LAST, 0);
    releaseCredit(Link.eagerCost(receive.messageBytes));
    receive.onFilled();
  }

  /** The receive has matched a message whose data is still with the sender. */
  void acceptRendezvous(ReceiveOperation receive, int handle) {
    releaseCredit(0);
    long bytes = receive.acceptedBytes();
    Supplier<RuntimeException> ending = peer.ending();
    if (ending != null) {
      receive.fail(ending);
    } else if (bytes == 0) {
      answer(handle, GrantHeader.LAST, 0);
      receive.onFilled();
    } else if (bytes <= limits.burstBytes()) {
      grant(receive, handle, 0, bytes);
    } else {
      pulls.addLast(new Pull(receive, handle));
      pullMore();
    }
  }

  /** The message will never be received. */
  void refuse(int handle, long cost) {
    answer(handle, GrantHeader.REFUSED, 0);
    releaseCredit(cost);
  }

  /** The link must have let go of the buffers. */
  void failAll(Supplier<RuntimeException> cause) {
    granted.stream().filter(piece -> piece.last).forEach(piece -> piece.receive.fail(cause));
    pulls.forEach(pull -> pull.receive.fail(cause));
    granted.clear();
    pulls.clear();
  }

  private void pullMore() {
    while (!pulls.isEmpty() && grantedBytes < limits.windowBytes()) {
      Pull pull = pulls.getFirst();
      long bytes = limits.nextPiece(pull.receive.acceptedBytes() - pull.offset);
      grant(pull.receive, pull.handle, pull.offset, bytes);
      pull.offset += bytes;
      if (pull.offset == pull.receive.acceptedBytes()) {
        pulls.removeFirst();
      }
    }
  }

  private void grant(ReceiveOperation receive, int handle, long offset, long bytes) {
    Piece piece = new Piece(receive, offset, bytes);
    granted.addLast(piece);
    grantedBytes += bytes;
    peer.link.addLanding(piece);
    peer.engine.tally().count(Counter.PIECES_GRANTED);
    answer(handle, piece.last ? GrantHeader.LAST : GrantHeader.MORE, bytes);
  }

  private void answer(int handle, int kind, long bytes) {
    if (handle != EnvelopeHeader.NO_HANDLE && peer.isUsable()) {
      peer.link.outbox().addGrant(handle, kind, bytes);
      peer.engine.onAnswerQueued(peer);
    }
  }

  private void releaseCredit(long cost) {
    if (peer.link.releaseCredit(cost) && peer.isUsable()) {
      peer.engine.onAnswerQueued(peer);
    }
  }
}
