package io.drpml.faultinject;

import static io.drpml.transport.Transport.NEVER;
import static java.util.Objects.requireNonNull;

import io.drpml.transport.Block;
import io.drpml.transport.BlockPool;
import io.drpml.transport.Priority;
import io.drpml.transport.Recycler;
import io.drpml.transport.Transport;
import java.nio.ByteBuffer;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Copies of frames that wait for their time to be sent, earliest first. */
final class HeldFrames {
  /** 100 ms of a 2.5 Gbit/s link. Past it, the sender is refused as by a full socket. */
  static final int MAX_BYTES = 32 << 20;

  private static final long RETRY_NANOS = 50_000;
  static final ByteBuffer NO_PAYLOAD = ByteBuffer.allocate(0);

  private final Store store;
  private final Recycler<Held> spare = new Recycler<>(Held::new);
  private final PriorityQueue<Held> queue = new PriorityQueue<>();
  private long nextOrder;

  /** The memory that the rails of one rank share, under one bound. */
  static final class Store {
    private final BlockPool pool = new BlockPool();
    private long bytes;

    /** The longest that a fault has held a frame back. */
    long longestHoldNanos;
  }

  HeldFrames(Store store) {
    this.store = store;
  }

  private static final class Held implements Comparable<Held> {
    long dueNanos;
    long order;
    int peer;
    Priority priority = Priority.LOW;
    int length;
    @Nullable Block block;

    @Override
    public int compareTo(Held other) {
      return dueNanos != other.dueNanos
          ? Long.compare(dueNanos, other.dueNanos)
          : Long.compare(order, other.order);
    }
  }

  boolean isFull() {
    return store.bytes >= MAX_BYTES;
  }

  long nextDeadline() {
    return queue.isEmpty() ? NEVER : queue.element().dueNanos;
  }

  void add(long dueNanos, int peer, Priority priority, ByteBuffer header, ByteBuffer payload) {
    Held held = spare.take();
    held.dueNanos = dueNanos;
    held.order = nextOrder++;
    held.peer = peer;
    held.priority = priority;
    held.length = header.remaining() + payload.remaining();
    Block block = store.pool.take(held.length);
    block.memory().put(block.memory().put(block.offset(), header), payload);
    held.block = block;
    store.bytes += held.length;
    queue.add(held);
  }

  void sendDue(long nowNanos, Transport transport) {
    while (nextDeadline() <= nowNanos) {
      Held held = queue.remove();
      Block block = requireNonNull(held.block);
      if (transport.trySend(
          nowNanos,
          held.peer,
          held.priority,
          block.memory().view(block.offset(), held.length),
          NO_PAYLOAD)) {
        store.bytes -= held.length;
        store.pool.release(block);
        spare.give(held);
      } else {
        held.dueNanos = nowNanos + RETRY_NANOS;
        queue.add(held);
      }
    }
  }
}
