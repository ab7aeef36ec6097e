package io.drpml.faultinject;

import java.io.IOException;
import java.net.SocketException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.GatheringByteChannel;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Applies a plan to the writes on one connection. A write that moves no byte is no chance. */
final class FaultyStream implements GatheringByteChannel {
  /** A write that is hit is copied, and cut to this length. */
  private static final int MAX_COPY_BYTES = 64 << 10;

  private final SocketChannel socket;
  private final RailFaults faults;
  private final int peer;
  private final ByteBuffer[] single = new ByteBuffer[1];

  FaultyStream(SocketChannel socket, RailFaults faults, int peer) {
    this.socket = socket;
    this.faults = faults;
    this.peer = peer;
  }

  @Override
  public int write(ByteBuffer source) throws IOException {
    if (faults.sparesWrites(peer)) {
      return socket.write(source);
    }
    single[0] = source;
    return (int) write(single, 0, 1);
  }

  @Override
  public long write(ByteBuffer[] sources) throws IOException {
    return write(sources, 0, sources.length);
  }

  @Override
  public long write(ByteBuffer[] sources, int offset, int length) throws IOException {
    if (faults.sparesWrites(peer)) {
      return socket.write(sources, offset, length);
    }
    LinkFaults link = faults.to(peer);
    for (Dice dice : link.onWrites) {
      dice.consider(faults.ageNanos(), null, /* hasPayload= */ true, /* lost= */ false);
    }
    if (hit(link, FaultKind.RESET) != null) {
      settle(link, false, false);
      socket.setOption(StandardSocketOptions.SO_LINGER, 0).close();
      throw new SocketException("Connection reset by the fault plan");
    }
    if (hit(link, FaultKind.SPLIT) != null || hit(link, FaultKind.FLIP) != null) {
      return writeCopy(link, Arrays.asList(sources).subList(offset, offset + length));
    }
    long written = socket.write(sources, offset, length);
    if (written > 0) {
      settle(link, false, false);
    }
    return written;
  }

  @Override
  public boolean isOpen() {
    return socket.isOpen();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private int writeCopy(LinkFaults link, List<ByteBuffer> sources) throws IOException {
    long offered = sources.stream().mapToLong(ByteBuffer::remaining).sum();
    int bytes = (int) Math.min(offered, MAX_COPY_BYTES);
    Dice split = hit(link, FaultKind.SPLIT);
    ByteBuffer copy =
        ByteBuffer.allocate(split != null && bytes > 1 ? split.random.nextInt(1, bytes) : bytes);
    for (ByteBuffer source : sources) {
      copy.put(source.slice(source.position(), Math.min(source.remaining(), copy.remaining())));
    }
    Dice flip = hit(link, FaultKind.FLIP);
    int bit = Integer.MAX_VALUE;
    if (flip != null && bytes > 0) {
      bit = flip.random.nextInt(copy.capacity() * Byte.SIZE);
      Damage.flip(copy, bit);
    }
    int written = socket.write(copy.flip());
    int left = written;
    for (ByteBuffer source : sources) {
      int taken = Math.min(left, source.remaining());
      source.position(source.position() + taken);
      left -= taken;
    }
    if (written > 0) {
      settle(link, written < offered, bit / Byte.SIZE < written);
    }
    return written;
  }

  private static @Nullable Dice hit(LinkFaults link, FaultKind kind) {
    for (Dice dice : link.onWrites) {
      if (dice.kind == kind && dice.hits()) {
        return dice;
      }
    }
    return null;
  }

  private static void settle(LinkFaults link, boolean cut, boolean flipped) {
    for (Dice dice : link.onWrites) {
      boolean tookEffect =
          switch (dice.kind) {
            case SPLIT -> cut;
            case FLIP -> flipped;
            default -> true;
          };
      link.settle(dice, dice.hits() && tookEffect);
    }
  }
}
