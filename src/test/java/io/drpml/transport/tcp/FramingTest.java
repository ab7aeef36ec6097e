package io.drpml.transport.tcp;

import static io.drpml.TestData.bytesOf;
import static io.drpml.TestData.direct;
import static io.drpml.TestData.patterned;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.transport.BlockPool;
import io.drpml.transport.FrameSink;
import io.drpml.transport.Memory;
import io.drpml.transport.socket.Prefix;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.GatheringByteChannel;
import java.nio.channels.ReadableByteChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FramingTest {
  private static final int HEADER = 56;
  private static final int MAX_FRAME = 20_000;

  private final BlockPool pool = new BlockPool();

  @ParameterizedTest
  @ValueSource(ints = {100, FrameOutput.IN_PLACE_BYTES})
  void aWriteAndAReadCutAtAnyByteResume(int payloadBytes) throws IOException {
    byte[] first = patterned(HEADER + payloadBytes);
    byte[] second = patterned(HEADER + 9);
    ByteBuffer firstDirect = direct(first);
    Pipe pipe = new Pipe();
    FrameOutput output = new FrameOutput(pool, 4 * MAX_FRAME);
    FrameInput input = new FrameInput(pool, MAX_FRAME);
    List<byte[]> frames = new ArrayList<>();
    FrameSink sink =
        (nanos, memory, offset, length) -> frames.add(bytesOf(memory.view(offset, length)));

    for (int cut = 0; cut <= 2 * Prefix.BYTES + first.length; cut++) {
      pipe.room = cut;
      assertThat(
              output.tryAdd(
                  pipe, firstDirect.slice(0, HEADER), firstDirect.slice(HEADER, payloadBytes)))
          .isTrue();
      assertThat(
              output.tryAdd(
                  pipe, ByteBuffer.wrap(second, 0, HEADER), ByteBuffer.wrap(second, HEADER, 9)))
          .isTrue();
      output.writeTo(pipe);
      assertThat(input.readFrom(pipe, sink)).isEqualTo(cut);

      pipe.room = Integer.MAX_VALUE;
      output.writeTo(pipe);
      while (input.readFrom(pipe, sink) > 0) {}

      assertThat(Arrays.deepEquals(frames.toArray(), new byte[][] {first, second}))
          .as("cut at %d", cut)
          .isTrue();
      assertThat(pool.lentBlocks()).isZero();
      frames.clear();
    }
  }

  @Test
  void aHugeLengthIsRefusedAtOnce() {
    Memory prefix = Memory.allocate(Prefix.BYTES);
    Prefix.write(prefix, 0, Integer.MAX_VALUE);
    Pipe pipe = new Pipe();
    pipe.write(prefix.view(0, Prefix.BYTES));

    assertThatThrownBy(
            () ->
                new FrameInput(pool, MAX_FRAME)
                    .readFrom(pipe, (nanos, memory, offset, length) -> {}))
        .hasMessage("damaged framing");
  }

  /** A socket buffer whose free room the test decides. */
  private static final class Pipe implements GatheringByteChannel, ReadableByteChannel {
    private final ByteBuffer bytes = ByteBuffer.allocate(4 * MAX_FRAME);
    int room = Integer.MAX_VALUE;

    @Override
    public int write(ByteBuffer source) {
      int length = move(source, bytes, room);
      room -= length;
      return length;
    }

    @Override
    public long write(ByteBuffer[] sources) {
      return write(sources, 0, sources.length);
    }

    @Override
    public long write(ByteBuffer[] sources, int offset, int length) {
      return Arrays.stream(sources, offset, offset + length).mapToLong(this::write).sum();
    }

    @Override
    public int read(ByteBuffer target) {
      int length = move(bytes.flip(), target, target.remaining());
      bytes.compact();
      return length;
    }

    private static int move(ByteBuffer from, ByteBuffer to, int most) {
      int length = Math.min(most, from.remaining());
      to.put(from.slice(from.position(), length));
      from.position(from.position() + length);
      return length;
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void close() {}
  }
}
