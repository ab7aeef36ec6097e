package io.drpml.trace;

import io.drpml.transport.ForwardingTransport;
import io.drpml.transport.FrameSink;
import io.drpml.transport.Memory;
import io.drpml.transport.Priority;
import io.drpml.transport.Transport;
import io.drpml.wire.Gate;
import io.drpml.wire.Verdict;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Shows a rail's frames to the trace. It has a gate of its own, so the engine's needs no hook. */
final class Tap extends ForwardingTransport implements FrameSink {
  private final int rail;
  private final Gate gate;
  private final Consumer<Sighting> trace;
  private final Memory copy;
  private final List<String> faults = new ArrayList<>();
  private FrameSink sink = (nanos, memory, offset, length) -> {};

  Tap(Transport inner, Transport railsOwn, int rail, Gate gate, Consumer<Sighting> trace) {
    super(inner);
    this.rail = rail;
    this.gate = gate;
    this.trace = trace;
    copy = Memory.allocate(inner.limits().frameBytes());
    if (railsOwn instanceof FaultSource source) {
      source.reportFaultsTo(faults::add);
    }
  }

  @Override
  public boolean trySend(
      long nowNanos, int peer, Priority priority, ByteBuffer header, ByteBuffer payload) {
    int length = copy.put(copy.put(0, header), payload);
    faults.clear();
    boolean taken = inner.trySend(nowNanos, peer, priority, header, payload);
    if (taken) {
      trace.accept(new Sighting(true, peer, rail, Verdict.SOUND, faults, copy, 0, length));
    }
    return taken;
  }

  @Override
  public int poll(long nowNanos, FrameSink engine) {
    sink = engine;
    return inner.poll(nowNanos, this);
  }

  @Override
  public void onFrame(long readNanos, Memory memory, int offset, int length) {
    Verdict verdict = gate.check(memory, offset, length);
    int peer = gate.likelySource(memory, offset, length);
    trace.accept(new Sighting(false, peer, rail, verdict, List.of(), memory, offset, length));
    sink.onFrame(readNanos, memory, offset, length);
  }

  @Override
  public void onStranger() {
    sink.onStranger();
  }

  @Override
  public void onReconnected(int peer) {
    sink.onReconnected(peer);
  }
}
