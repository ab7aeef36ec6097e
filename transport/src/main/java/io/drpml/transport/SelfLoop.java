package io.drpml.transport;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Carries a rank's frames to itself in memory, so that a self-send is a send like any other. */
public final class SelfLoop extends ForwardingTransport {
  private static final int MIN_QUEUE_BYTES = 64 << 10;

  private final int rank;
  private @Nullable Memory queue;
  private int queuedBytes;

  public SelfLoop(int rank, Transport inner) {
    super(inner);
    this.rank = rank;
  }

  @Override
  public Route route(int peer) {
    return peer == rank ? Route.PLAIN : inner.route(peer);
  }

  @Override
  public boolean trySend(
      long nowNanos, int peer, Priority priority, ByteBuffer header, ByteBuffer payload) {
    if (peer != rank) {
      return inner.trySend(nowNanos, peer, priority, header, payload);
    }
    if (queue == null) {
      queue = Memory.allocate(Math.max(MIN_QUEUE_BYTES, 4 * limits().frameBytes()));
    }
    int length = header.remaining() + payload.remaining();
    if (queuedBytes + Integer.BYTES + length > queue.capacity()) {
      return false;
    }
    queue.putInt(queuedBytes, length);
    queuedBytes = queue.put(queue.put(queuedBytes + Integer.BYTES, header), payload);
    return true;
  }

  @Override
  public int poll(long nowNanos, FrameSink sink) {
    int frames = 0;
    for (int at = 0; at < queuedBytes; frames++) {
      int length = requireNonNull(queue).getInt(at);
      sink.onFrame(nowNanos, queue, at + Integer.BYTES, length);
      at += Integer.BYTES + length;
    }
    queuedBytes = 0;
    return frames + inner.poll(nowNanos, sink);
  }

  @Override
  public long nextDeadline() {
    return queuedBytes > 0 ? 0 : inner.nextDeadline();
  }
}
