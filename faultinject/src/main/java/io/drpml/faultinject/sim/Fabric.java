package io.drpml.faultinject.sim;

import static com.google.common.base.Preconditions.checkArgument;
import static io.drpml.transport.Transport.NEVER;

import com.google.common.primitives.Ints;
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
import org.jspecify.annotations.Nullable;

/** Moves frames between simulated ranks on one rail, as the {@link Network} says. */
final class Fabric {
  private static final int RECEIVE_BUFFER_BYTES = 64 << 20;
  private static final long DIGEST_FACTOR = 0x9E3779B97F4A7C15L;

  final Network network;

  private final Timeline timeline;
  private final int rail;
  private final long latencyNanos;
  private final long queueNanos;
  private final Transport.Limits limits;
  private final List<Host> hosts = new ArrayList<>();
  private final Map<List<Integer>, SimLink> links = new LinkedHashMap<>();

  /** Ranks take turns, so one buffer lends frames to them all. */
  private final Memory lending;

  private @Nullable Wiretap tap;
  private long framesSent;
  private long framesArrived;
  private long queueDrops;
  private long digest;

  Fabric(Timeline timeline, Network network, int rail) {
    this.timeline = timeline;
    this.network = network;
    this.rail = rail;
    latencyNanos = network.latency().toNanos();
    queueNanos = network.portNanos(network.queueBytes());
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
        List.of(source, destination), key -> new SimLink(frame -> from.emit(to, frame, () -> {})));
  }

  Collection<SimLink> links() {
    return links.values();
  }

  void tap(Wiretap newTap) {
    tap = newTap;
  }

  /** How many peers the rank has sent to in the last millisecond or two. */
  int busyPeers(int rank) {
    return hosts.get(rank).company.size(timeline.nowNanos());
  }

  /** The rank sends no more, and its host refuses what is sent to it. */
  void remove(int rank) {
    hosts.get(rank).gone = true;
    hosts.get(rank).inbox.clear();
  }

  long framesSent() {
    return framesSent;
  }

  long framesArrived() {
    return framesArrived;
  }

  long queueDrops() {
    return queueDrops;
  }

  long digest() {
    return digest;
  }

  /** A frame on its way: first up its sender's link, then through its receiver's switch port. */
  private final class Transit extends Timeline.Event {
    private final Host to;
    private final byte[] frame;
    private final Runnable onArrival;
    private boolean switched;

    Transit(Host to, byte[] frame, Runnable onArrival) {
      this.to = to;
      this.frame = frame;
      this.onArrival = onArrival;
    }

    @Override
    void run() {
      if (!switched) {
        queueAtPort();
      } else if (!to.gone) {
        arrive();
      }
    }

    private void queueAtPort() {
      long freeNanos =
          Math.max(to.portFreeNanos, timeline.nowNanos()) + network.portNanos(frame.length);
      if (freeNanos - timeline.nowNanos() > queueNanos) {
        queueDrops++;
        return;
      }
      switched = true;
      to.portFreeNanos = freeNanos;
      timeline.append(to.port, freeNanos + latencyNanos, this);
    }

    /** A frame starts with the checksum of its header, which has that of its payload. */
    private void arrive() {
      long contents = frame.length < Integer.BYTES ? 0 : Ints.fromByteArray(frame);
      digest =
          (Long.rotateLeft(digest, 29) + timeline.nowNanos() + (contents << 32) + frame.length)
              * DIGEST_FACTOR;
      framesArrived++;
      to.inbox.addLast(frame);
      to.onArrival.run();
      onArrival.run();
    }
  }

  private final class Host implements Transport {
    private final int rank;
    private final Runnable onArrival;
    private final ArrayDeque<byte[]> inbox = new ArrayDeque<>();
    private final RecentPeers company = new RecentPeers();
    private final Timeline.Lane uplink = new Timeline.Lane();
    private final Timeline.Lane port = new Timeline.Lane();
    private long uplinkFreeNanos;
    private long portFreeNanos;
    private boolean gone;

    private final Route wayHere =
        new Route() {
          @Override
          public boolean isRefused() {
            return gone;
          }
        };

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
      return hosts.get(peer).wayHere;
    }

    @Override
    public boolean trySend(
        long nowNanos, int peer, Priority priority, ByteBuffer header, ByteBuffer payload) {
      int headerBytes = header.remaining();
      byte[] frame = new byte[headerBytes + payload.remaining()];
      checkArgument(
          frame.length <= limits.frameBytes(),
          "a frame of %s bytes exceeds the limit",
          frame.length);
      if (gone) {
        return true;
      }
      header.get(frame, 0, headerBytes);
      payload.get(frame, headerBytes, frame.length - headerBytes);
      framesSent++;
      company.add(nowNanos, peer);
      Host to = hosts.get(peer);
      SimLink link = links.isEmpty() ? null : links.get(List.of(rank, peer));
      if (link != null) {
        link.carry(nowNanos, frame);
      } else if (tap != null) {
        tap.onFrame(rank, peer, rail, frame, (bytes, arrived) -> emit(to, bytes, arrived));
      } else {
        emit(to, frame, () -> {});
      }
      return true;
    }

    void emit(Host to, byte[] frame, Runnable arrived) {
      uplinkFreeNanos =
          Math.max(uplinkFreeNanos, timeline.nowNanos()) + network.hostNanos(frame.length);
      timeline.append(uplink, uplinkFreeNanos, new Transit(to, frame, arrived));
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
