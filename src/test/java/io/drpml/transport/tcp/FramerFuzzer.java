package io.drpml.transport.tcp;

import static io.drpml.TestData.bytesOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import io.drpml.transport.BlockPool;
import io.drpml.transport.Memory;
import io.drpml.transport.gm.Datagrams;
import io.drpml.transport.socket.Prefix;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.ArrayList;
import java.util.List;

/**
 * However a stream is damaged and cut into reads, the framer lends what a plain reading of it
 * finds.
 */
public final class FramerFuzzer {
  private static final int MAX_FRAME = 200;
  private static final BlockPool POOL = new BlockPool();
  private static final Memory STREAM = Memory.allocate(1 << 16);

  private FramerFuzzer() {}

  public static void fuzzerTestOneInput(FuzzedDataProvider input) {
    int readBytes = input.consumeInt(1, 600);
    int length = 0;
    while (input.remainingBytes() > 0 && length < 8192) {
      byte[] piece = input.consumeBytes(input.consumeInt(1, MAX_FRAME + 9));
      int kind = input.consumeInt(0, 7);
      if (kind < 7) {
        Prefix.write(STREAM, length, kind == 6 ? input.consumeInt() : piece.length);
        length += Prefix.BYTES;
      }
      length = STREAM.put(length, ByteBuffer.wrap(piece));
    }
    List<ByteBuffer> expected = new ArrayList<>();
    boolean damaged = false;
    for (int at = 0; at + Prefix.BYTES <= length && !damaged; ) {
      int bytes = Prefix.read(STREAM, at);
      damaged = bytes <= 0 || bytes > MAX_FRAME;
      at += Prefix.BYTES + bytes;
      if (!damaged && at <= length) {
        expected.add(STREAM.buffer().slice(at - bytes, bytes));
      }
    }

    List<ByteBuffer> lent = new ArrayList<>();
    FrameInput framer = new FrameInput(POOL, MAX_FRAME);
    ReadableByteChannel socket = Trickle.of(bytesOf(STREAM.view(0, length)), readBytes);
    Throwable end =
        catchThrowable(
            () -> {
              while (true) {
                assertThat(
                        framer.readFrom(
                            socket,
                            (nanos, memory, offset, bytes) ->
                                lent.add(ByteBuffer.wrap(bytesOf(memory.view(offset, bytes))))))
                    .isPositive();
              }
            });
    framer.clear();

    assertThat(end).isExactlyInstanceOf(damaged ? IOException.class : EOFException.class);
    assertThat(lent.subList(0, lent.size() - (damaged ? 1 : 0))).isEqualTo(expected);
    assertThat(POOL.lentBlocks()).isZero();
    Datagrams.assertSplitWithinBounds(STREAM, length);
  }
}
