package io.drpml.transport;

import java.nio.ByteBuffer;

/** The base of a decorator: passes every call on. */
public abstract class ForwardingTransport implements Transport {
  protected final Transport inner;

  protected ForwardingTransport(Transport inner) {
    this.inner = inner;
  }

  @Override
  public Limits limits() {
    return inner.limits();
  }

  @Override
  public Route route(int peer) {
    return inner.route(peer);
  }

  @Override
  public boolean trySend(
      long nowNanos, int peer, Priority priority, ByteBuffer header, ByteBuffer payload) {
    return inner.trySend(nowNanos, peer, priority, header, payload);
  }

  @Override
  public long flush(long nowNanos) {
    return inner.flush(nowNanos);
  }

  @Override
  public int poll(long nowNanos, FrameSink sink) {
    return inner.poll(nowNanos, sink);
  }

  @Override
  public long nextDeadline() {
    return inner.nextDeadline();
  }

  @Override
  public void await(long timeoutNanos) {
    inner.await(timeoutNanos);
  }

  @Override
  public void wakeUp() {
    inner.wakeUp();
  }

  @Override
  public void close() {
    inner.close();
  }
}
