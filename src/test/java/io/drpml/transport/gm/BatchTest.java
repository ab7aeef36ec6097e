package io.drpml.transport.gm;

import static io.drpml.TestData.bytesOf;
import static io.drpml.TestData.memoryOf;
import static io.drpml.TestData.patterned;
import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.TestData;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BatchTest {
  private static final int SEGMENT = 1472;

  private final List<byte[]> frames =
      IntStream.of(100, 1464, 700, 701, 33, 1400, 5).mapToObj(TestData::patterned).toList();

  @Test
  void eachDatagramCanBeReadAlone() {
    byte[] batch = batch();
    List<byte[]> read = new ArrayList<>();

    for (int at = 0; at < batch.length; at += SEGMENT) {
      read.addAll(split(Arrays.copyOfRange(batch, at, Math.min(batch.length, at + SEGMENT))));
    }

    assertThat(read).containsExactlyElementsOf(frames);
  }

  @Test
  void damageAnywhereCostsAtMostOneFrame() {
    byte[] batch = batch();
    for (int at = 0; at < batch.length; at++) {
      byte[] damaged = batch.clone();
      damaged[at] ^= 0x10;

      List<byte[]> read = split(damaged);

      assertThat(frames)
          .filteredOn(frame -> read.stream().noneMatch(other -> Arrays.equals(frame, other)))
          .hasSizeLessThanOrEqualTo(1);
    }
  }

  @Test
  void noiseIsLentOnceSoThatItIsCounted() {
    assertThat(split(patterned(1000))).containsExactly(patterned(1000));
  }

  private byte[] batch() {
    Batch batch = new Batch(SEGMENT);
    frames.forEach(
        frame -> assertThat(batch.tryAdd(ByteBuffer.wrap(frame), ByteBuffer.allocate(0))).isTrue());
    return bytesOf(batch.unsent(false));
  }

  private static List<byte[]> split(byte[] datagrams) {
    List<byte[]> read = new ArrayList<>();
    Batch.split(
        0,
        memoryOf(datagrams),
        datagrams.length,
        (nanos, memory, offset, length) -> read.add(bytesOf(memory.view(offset, length))));
    return read;
  }
}
