package io.drpml.transport;

/**
 * A transport that is held in reserve. Finding it empty takes a system call, which would delay
 * every message on the rail in use, so while it is quiet it is read only now and then.
 */
public final class Standby extends ForwardingTransport {
  private static final long QUIET_AFTER_NANOS = 1_000_000;
  private static final long QUIET_INTERVAL_NANOS = 20_000;

  private long quietFromNanos;
  private long nextPollNanos;

  public Standby(Transport inner) {
    super(inner);
  }

  @Override
  public int poll(long nowNanos, FrameSink sink) {
    if (nowNanos >= quietFromNanos && nowNanos < nextPollNanos) {
      return 0;
    }
    nextPollNanos = nowNanos + QUIET_INTERVAL_NANOS;
    int work = inner.poll(nowNanos, sink);
    if (work > 0) {
      quietFromNanos = nowNanos + QUIET_AFTER_NANOS;
    }
    return work;
  }
}
