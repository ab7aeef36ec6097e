package io.drpml.reliability;

import io.drpml.MessageBuffer;
import io.drpml.wire.FrameType;
import io.drpml.wire.GrantHeader;
import io.drpml.wire.MatchHeader;
import io.drpml.wire.RecordHeader;
import io.drpml.wire.RndvHeader;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * What waits to become a vfrag. A bundle takes records until its first fragment is sent, so the
 * busier the link, the more messages share a frame.
 */
public final class Outbox {
  private static final int MUCH_BYTES = 16 << 10;

  /** Lets a burst of small messages fill a datagram without moving to a larger block. */
  private static final int FIRST_BLOCK_BYTES = 2048;

  private final Port port;
  private final int bundleBytes;
  private final ArrayDeque<SendVfrag> bundles = new ArrayDeque<>(2);
  private final ArrayDeque<Transfer> transfers = new ArrayDeque<>(0);
  private int messages;
  private long nextPosition;
  private boolean bulkIsNext;

  Outbox(Port port) {
    this.port = port;
    bundleBytes = port.limits().bundleBytes();
    nextPosition = port.limits().counterStart();
  }

  /** Copies the data. */
  public void addMatch(
      long context, int tag, int handle, MessageBuffer data, @Nullable Receipt receipt) {
    int length = (int) data.bytes();
    SendVfrag bundle = addRecord(FrameType.MATCH, port.match, MatchHeader.BYTES + length);
    port.match.setEnvelope(context, tag, handle);
    port.match.setMessageBytes(length);
    data.pack(0, bundle.memory().buffer(), port.match.dataOffset(), length);
    messages++;
    bundle.messages++;
    bundle.messageBytes += length;
    if (receipt != null) {
      bundle.receipts.add(receipt);
    }
  }

  public void addRndv(long context, int tag, int handle, long messageBytes) {
    addRecord(FrameType.RNDV, port.rndv, RndvHeader.BYTES);
    port.rndv.setEnvelope(context, tag, handle);
    port.rndv.setMessageBytes(messageBytes);
  }

  public void addGrant(int handle, int kind, long bytes) {
    addRecord(FrameType.GRANT, port.grant, GrantHeader.BYTES);
    port.grant.set(handle, kind, bytes);
  }

  /** The data is read until the receipt is given. Transfers must be added in the order granted. */
  public void addTransfer(MessageBuffer data, long offset, long bytes, Receipt receipt) {
    transfers.addLast(new Transfer(data, offset, bytes, receipt, port));
  }

  @Nullable SendVfrag lastBundle() {
    return bundles.peekLast();
  }

  boolean isEmpty() {
    return bundles.isEmpty() && transfers.isEmpty();
  }

  /** Whether what waits takes long enough on the wire that an ACK should not queue behind it. */
  boolean holdsMuch() {
    return !transfers.isEmpty() || (!bundles.isEmpty() && bundles.getFirst().bytes > MUCH_BYTES);
  }

  int messages() {
    return messages;
  }

  /** Bundles go first, but take turns with bulk data, so that neither starves the other. */
  SendVfrag takeNext() {
    boolean bulk = bundles.isEmpty() || (bulkIsNext && !transfers.isEmpty());
    bulkIsNext = !bulk;
    SendVfrag next = bulk ? cutBulk() : bundles.removeFirst();
    messages -= next.messages;
    return next;
  }

  void clear() {
    bundles.forEach(bundle -> bundle.release(port));
    bundles.clear();
    messages = 0;
    transfers.clear();
  }

  private SendVfrag cutBulk() {
    Transfer transfer = transfers.getFirst();
    int length = (int) Math.min(port.limits().bulkBytes(), transfer.end - transfer.next);
    SendVfrag vfrag = port.sendVfrags.take();
    vfrag.startBulk(transfer, length, nextPosition);
    nextPosition += length;
    transfer.next += length;
    if (transfer.next == transfer.end) {
      vfrag.receipts.add(transfers.removeFirst().receipt);
    }
    return vfrag;
  }

  /** Moves the header to the new record. */
  private SendVfrag addRecord(FrameType type, RecordHeader header, int recordBytes) {
    SendVfrag bundle = bundles.peekLast();
    if (bundle == null || bundle.type != type || bundle.bytes + recordBytes > bundleBytes) {
      bundle = port.sendVfrags.take();
      bundle.startBundle(type, port.pool().take(Math.max(recordBytes, FIRST_BLOCK_BYTES)));
      bundles.addLast(bundle);
    }
    int offset = bundle.append(recordBytes, port.pool());
    header.wrap(bundle.memory(), offset, port.writer.isNetworkOrder());
    return bundle;
  }
}
