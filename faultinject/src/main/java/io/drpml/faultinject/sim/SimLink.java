package io.drpml.faultinject.sim;

import io.drpml.transport.Memory;
import io.drpml.wire.FragHeader;
import io.drpml.wire.FrameHeader;
import io.drpml.wire.FrameType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One direction between two simulated ranks, for a test to watch and to meddle with. */
public final class SimLink {
  private static final int TRANSMISSION_BYTE = 24;

  private final Consumer<byte[]> wire;
  private final List<Script> scripts = new ArrayList<>();
  private final List<SeenFrame> frames = new ArrayList<>();
  private final Map<Long, Long> sentMasks = new HashMap<>();
  private final List<byte[]> held = new ArrayList<>();
  private final Memory headerSpace = Memory.allocate(FragHeader.BYTES);
  private final FragHeader header = new FragHeader();
  private int faultsApplied;

  private record Script(Predicate<SeenFrame> selector, Effect effect, boolean once) {}

  SimLink(Consumer<byte[]> wire) {
    this.wire = wire;
  }

  public void dropOnce(Predicate<SeenFrame> selector) {
    once(Effect.DROP, selector);
  }

  /**
   * Applies to the next frame that matches. A frame meets only the first script that matches it.
   */
  public void once(Effect effect, Predicate<SeenFrame> selector) {
    scripts.add(new Script(selector, effect, true));
  }

  /** Applies to every frame that matches, until {@link #heal}. */
  public void always(Effect effect, Predicate<SeenFrame> selector) {
    scripts.add(new Script(selector, effect, false));
  }

  /** Sends the frames that were held, in order. */
  public void release() {
    held.forEach(wire);
    held.clear();
  }

  /** Ends all scripts, and releases what they held. */
  public void heal() {
    scripts.clear();
    release();
  }

  /** Puts bytes on the link that the rank did not send. */
  public void inject(byte[] frame) {
    wire.accept(frame.clone());
  }

  /** The frames that have entered the link since it was first asked for. */
  public List<SeenFrame> frames() {
    return Collections.unmodifiableList(frames);
  }

  /** The index of each fragment that was sent again. */
  public List<Integer> resentFragments() {
    return frames.stream().filter(SeenFrame::resend).map(SeenFrame::index).toList();
  }

  public int faultsApplied() {
    return faultsApplied;
  }

  void carry(long nowNanos, byte[] frame) {
    FrameType type = FrameHeader.peekType(ByteBuffer.wrap(frame));
    Effect effect = type == null ? null : effectOn(see(nowNanos, type, frame));
    if (effect == null) {
      wire.accept(frame);
      return;
    }
    faultsApplied++;
    List<byte[]> outcome =
        switch (effect) {
          case DROP -> List.of();
          case DAMAGE_HEADER -> List.of(flipped(frame, TRANSMISSION_BYTE));
          case DAMAGE_PAYLOAD -> List.of(flipped(frame, frame.length - 1));
          case DUPLICATE -> List.of(frame, frame);
          case DUPLICATE_DAMAGED -> List.of(frame, flipped(frame, frame.length - 1));
          case HOLD -> {
            held.add(frame);
            yield List.of();
          }
        };
    outcome.forEach(wire);
  }

  private SeenFrame see(long nowNanos, FrameType type, byte[] frame) {
    SeenFrame seen = new SeenFrame(nowNanos, type, -1, -1, false, frame.length);
    if (type.carriesFragment() && frame.length >= FragHeader.BYTES) {
      headerSpace.put(0, ByteBuffer.wrap(frame, 0, FragHeader.BYTES));
      header.wrap(headerSpace, 0);
      long bit = 1L << header.index();
      long before = sentMasks.getOrDefault(header.vfrag(), 0L);
      sentMasks.put(header.vfrag(), before | bit);
      seen =
          new SeenFrame(
              nowNanos, type, header.vfrag(), header.index(), (before & bit) != 0, frame.length);
    }
    frames.add(seen);
    return seen;
  }

  private @Nullable Effect effectOn(SeenFrame frame) {
    for (int i = 0; i < scripts.size(); i++) {
      if (scripts.get(i).selector().test(frame)) {
        return (scripts.get(i).once() ? scripts.remove(i) : scripts.get(i)).effect();
      }
    }
    return null;
  }

  private static byte[] flipped(byte[] frame, int index) {
    byte[] copy = frame.clone();
    copy[index] ^= 1;
    return copy;
  }
}
