package io.drpml.faultinject.sim;

import static com.google.common.base.Preconditions.checkArgument;
import static io.drpml.transport.Transport.NEVER;

import io.drpml.transport.FrameSink;
import io.drpml.transport.Memory;
import io.drpml.transport.Priority;
import io.drpml.transport.Route;
import io.drpml.transport.Transport;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Moves frames between simulated ranks, as the {@link Network} says. */
final class Fabric {
  private static final int RECEIVE_BUFFER_BYTES = 64 << 20;

  private final Timeline timeline;
  private final Network network;
  private final Transport.Limits limits;
  private final List<Host> hosts = new ArrayList<>();
  private final Map<List<Integer>, SimLink> links = new LinkedHashMap<>();

  /** Ranks take turns, so one buffer lends frames to them all. */
  private final Memory lending;

  private long queueDrops;

  Fabric(Timeline timeline, Network network) {
    this.timeline = timeline;
    this.network = network;
    limits = new Transport.Limits(network.frameBytes(), RECEIVE_BUFFER_BYTES, false);
    lending = Memory.allocate(network.frameBytes());
  }

  /** Adds the next rank, which is told whenever a frame arrives for it. */
  Transport attach(Runnable onArrival) {
    Host host = new Host(hosts.size(), onArrival);
    hosts.add(host);
    return host;
  }

  SimLink link(int source, int destination) {
    Host from = hosts.get(source);
    Host to = hosts.get(destination);
    return links.computeIfAbsent(
        List.of(source, destination), key -> new SimLink(frame -> from.emit(to, frame)));
  }

  Collection<SimLink> links() {
    return links.values();
  }

  void refuseFramesFor(int rank) {
    hosts.get(rank).gone = true;
  }

  long queueDrops() {
    return queueDrops;
  }

  private final class Host implements Transport {
    private final int rank;
    private final Runnable onArrival;
    private final ArrayDeque<byte[]> inbox = new ArrayDeque<>();
    private long uplinkFreeNanos;
    private long portFreeNanos;
    private boolean gone;

    Host(int rank, Runnable onArrival) {
      this.rank = rank;
      this.onArrival = onArrival;
    }

    @Override
    public Limits limits() {
      return limits;
    }

    @Override
    public Route route(int peer) {
      return new Route() {
        @Override
        public boolean isRefused() {
          return hosts.get(peer).gone;
        }
      };
    }

    @Override
    public boolean trySend(
        long nowNanos, int peer, Priority priority, ByteBuffer header, ByteBuffer payload) {
      byte[] frame = new byte[header.remaining() + payload.remaining()];
      checkArgument(
          frame.length <= limits.frameBytes(),
          "a frame of %s bytes exceeds the limit",
          frame.length);
      ByteBuffer.wrap(frame).put(header).put(payload);
      SimLink link = links.isEmpty() ? null : links.get(List.of(rank, peer));
      if (link == null) {
        emit(hosts.get(peer), frame);
      } else {
        link.carry(nowNanos, frame);
      }
      return true;
    }

    void emit(Host to, byte[] frame) {
      uplinkFreeNanos =
          Math.max(uplinkFreeNanos, timeline.nowNanos()) + network.hostNanos(frame.length);
      timeline.schedule(uplinkFreeNanos, () -> to.queueAtPort(frame));
    }

    private void queueAtPort(byte[] frame) {
      long freeNanos =
          Math.max(portFreeNanos, timeline.nowNanos()) + network.portNanos(frame.length);
      if (freeNanos - timeline.nowNanos() > network.portNanos(network.queueBytes())) {
        queueDrops++;
        return;
      }
      portFreeNanos = freeNanos;
      timeline.schedule(
          freeNanos + network.latency().toNanos(),
          () -> {
            if (!gone) {
              inbox.addLast(frame);
              onArrival.run();
            }
          });
    }

    @Override
    public int poll(long nowNanos, FrameSink sink) {
      int frames = inbox.size();
      for (byte[] frame; (frame = inbox.pollFirst()) != null; ) {
        lending.buffer().put(0, frame);
        sink.onFrame(nowNanos, lending, 0, frame.length);
      }
      return frames;
    }

    @Override
    public long nextDeadline() {
      return inbox.isEmpty() ? NEVER : 0;
    }

    // A frame leaves when it is taken, and the timeline does the waiting, so the rest are empty.

    @Override
    public long flush(long nowNanos) {
      return nowNanos;
    }

    @Override
    public void await(long timeoutNanos) {}

    @Override
    public void wakeUp() {}

    @Override
    public void close() {}
  }
}
