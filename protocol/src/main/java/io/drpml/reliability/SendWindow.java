package io.drpml.reliability;

import static com.google.common.base.Verify.verify;
import static java.util.Objects.requireNonNull;

import io.drpml.Counter;
import io.drpml.mechanism.ResendCause;
import io.drpml.wire.AckHeader;
import org.jspecify.annotations.Nullable;

/** The open vfrags of a link: sent or being sent, and not yet delivered. Their ids have no gaps. */
final class SendWindow {
  private static final int SIZE = AckHeader.MAX_MASKS;

  private final Port port;
  private final Outbox outbox;
  private final @Nullable SendVfrag[] ring = new SendVfrag[SIZE];
  private long oldestId;
  private long nextId;

  /** No vfrag below this id has a fragment due. */
  private long dueFromId;

  private int dueFragments;
  private int messages;
  private long progress;

  SendWindow(Port port, Outbox outbox) {
    this.outbox = outbox;
    this.port = port;
    oldestId = port.limits().counterStart();
    nextId = oldestId;
  }

  boolean isEmpty() {
    return oldestId == nextId;
  }

  boolean hasFragmentToSend() {
    return dueFragments > 0 || canOpenVfrag();
  }

  boolean isAtLastFragment() {
    return dueFragments == 1 && !canOpenVfrag();
  }

  /** Rises whenever a fragment is acknowledged. */
  long progress() {
    return progress;
  }

  long oldestId() {
    return oldestId;
  }

  int dueFragments() {
    return dueFragments;
  }

  long unackedBytes() {
    long bytes = 0;
    for (long id = oldestId; id < nextId; id++) {
      SendVfrag vfrag = get(id);
      bytes +=
          Math.min(
              vfrag.bytes, Long.bitCount(vfrag.all & ~vfrag.acked) * port.limits().fragmentBytes());
    }
    return bytes;
  }

  int messages() {
    return messages;
  }

  @Nullable SendVfrag newest() {
    return isEmpty() ? null : get(nextId - 1);
  }

  private boolean canOpenVfrag() {
    return !outbox.isEmpty() && nextId - oldestId < SIZE;
  }

  private void open(SendVfrag vfrag) {
    vfrag.open(nextId, port.limits().fragmentBytes());
    ring[slot(nextId++)] = vfrag;
    dueFragments += Long.bitCount(vfrag.due);
    messages += vfrag.messages;
  }

  /** The oldest vfrag with a fragment due, so that resends go before new data. */
  SendVfrag firstDue() {
    if (dueFragments == 0) {
      open(outbox.takeNext());
    }
    dueFromId = Math.max(dueFromId, oldestId);
    while (get(dueFromId).due == 0) {
      dueFromId++;
    }
    return get(dueFromId);
  }

  void onSent(SendVfrag vfrag, int index) {
    vfrag.sent |= 1L << index;
    clearDue(vfrag, 1L << index);
  }

  /** The vfrag, if that fragment of it is still unacknowledged. */
  @Nullable SendVfrag ifUnacked(long id, int index) {
    return id < oldestId || get(id).isAcked(index) ? null : get(id);
  }

  void onLost(SendVfrag vfrag, int index, ResendCause cause) {
    verify((vfrag.due & 1L << index) == 0, "a fragment was lost twice in one transmission");
    vfrag.due |= 1L << index;
    vfrag.setCause(index, cause);
    dueFragments++;
    dueFromId = Math.min(dueFromId, vfrag.id);
  }

  /** Whether everything that the ACK claims was really sent. */
  boolean covers(AckHeader ack) {
    long cumulative = ack.cumulative();
    if (cumulative > nextId - ack.maskCount()) {
      return false;
    }
    for (long id = oldestId; id < cumulative + ack.maskCount(); id++) {
      if ((claimed(ack, id) & ~get(id).sent) != 0) {
        return false;
      }
    }
    return true;
  }

  /** Bytes count as delivered, and their memory is given up, here and nowhere else. */
  void onAck(AckHeader ack) {
    long end = ack.cumulative() + ack.maskCount();
    for (long id = oldestId; id < end; id++) {
      SendVfrag vfrag = get(id);
      long fresh = claimed(ack, id) & ~vfrag.acked;
      progress += Long.bitCount(fresh);
      vfrag.acked |= fresh;
      // A policy may have made acknowledged fragments due, which stay so until the vfrag is whole.
      clearDue(vfrag, vfrag.acked == vfrag.all ? vfrag.all : fresh);
    }
    while (!isEmpty() && get(oldestId).acked == get(oldestId).all) {
      SendVfrag vfrag = get(oldestId);
      port.tally().add(Counter.BYTES_DELIVERED, vfrag.messageBytes);
      for (int i = 0; i < vfrag.receipts.size(); i++) {
        vfrag.receipts.get(i).onDelivered();
      }
      removeOldest();
    }
  }

  void clear() {
    while (!isEmpty()) {
      removeOldest();
    }
    dueFragments = 0;
  }

  @Override
  public String toString() {
    return "unacknowledged: vfrags %s to %s, %s bytes; the first lacks the mask 0x%x"
        .formatted(
            oldestId,
            nextId - 1,
            unackedBytes(),
            isEmpty() ? 0 : get(oldestId).all & ~get(oldestId).acked);
  }

  private void removeOldest() {
    SendVfrag vfrag = get(oldestId);
    messages -= vfrag.messages;
    ring[slot(oldestId++)] = null;
    vfrag.release(port);
  }

  private long claimed(AckHeader ack, long id) {
    return id < ack.cumulative() ? get(id).all : ack.mask((int) (id - ack.cumulative()));
  }

  private void clearDue(SendVfrag vfrag, long mask) {
    dueFragments -= Long.bitCount(vfrag.due & mask);
    vfrag.due &= ~mask;
  }

  private SendVfrag get(long id) {
    return requireNonNull(ring[slot(id)]);
  }

  private static int slot(long id) {
    return (int) id & (SIZE - 1);
  }
}
