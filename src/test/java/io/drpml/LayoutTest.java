package io.drpml;

import static io.drpml.TestData.patterned;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.faultinject.sim.Simulation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutTest {
  /** A layout, and by a plain account the place of each byte that it picks. */
  record Modelled(Layout layout, List<Long> places, long extent) {
    static Modelled run(int bytes) {
      return new Modelled(Layout.bytes(bytes), LongStream.range(0, bytes).boxed().toList(), bytes);
    }

    Modelled vector(int count, int blockLength, int gap) {
      List<Long> all = new ArrayList<>();
      IntStream.range(0, count)
          .forEach(
              block ->
                  all.addAll(repeated(blockLength, (long) block * (blockLength + gap) * extent)));
      return padded(
          Layout.vector(count, blockLength, blockLength + gap, layout),
          all,
          (long) count * (blockLength + gap) * extent);
    }

    /** The second block lies before the first. */
    Modelled indexed(int first, int second, int gap) {
      List<Long> all = new ArrayList<>(repeated(first, (second + gap) * extent));
      all.addAll(repeated(second, 0));
      return padded(
          Layout.indexed(new int[] {first, second}, new int[] {second + gap, 0}, layout),
          all,
          (first + second + gap) * extent);
    }

    Modelled struct(Modelled other, int gap) {
      long offset = 2 * extent + gap;
      List<Long> all = new ArrayList<>(repeated(2, 0));
      all.addAll(other.repeated(1, offset));
      return padded(
          Layout.struct(new int[] {2, 1}, new long[] {0, offset}, List.of(layout, other.layout)),
          all,
          offset + other.extent);
    }

    private List<Long> repeated(int count, long offset) {
      return LongStream.range(0, count)
          .boxed()
          .flatMap(i -> places.stream().map(place -> offset + i * extent + place))
          .toList();
    }

    private static Modelled padded(Layout layout, List<Long> places, long extent) {
      return new Modelled(layout.resized(0, extent), places, extent);
    }
  }

  @Provide
  Arbitrary<Modelled> layouts() {
    Arbitrary<Integer> few = Arbitraries.of(2, 1, 3, 4, 0);
    return Arbitraries.recursive(
        () -> Arbitraries.integers().between(1, 9).map(Modelled::run),
        inner ->
            Arbitraries.oneOf(
                Combinators.combine(inner, few, few, few).as(Modelled::vector),
                Combinators.combine(inner, few, few, few).as(Modelled::indexed),
                Combinators.combine(inner, inner, few).as(Modelled::struct)),
        1,
        3);
  }

  @Property(tries = 300, seed = "1")
  void packingAndUnpackingInPiecesOfAnySizeAndOrderFollowTheModel(
      @ForAll("layouts") Modelled model, @ForAll long seed) {
    byte[] memory = patterned((int) model.extent());
    byte[] meantMessage = new byte[model.places().size()];
    byte[] meantMemory = new byte[memory.length];
    for (int i = 0; i < meantMessage.length; i++) {
      int place = model.places().get(i).intValue();
      meantMessage[i] = memory[place];
      meantMemory[place] = memory[place];
    }

    byte[] message = new byte[meantMessage.length];
    byte[] unpacked = new byte[memory.length];
    Random random = new Random(seed);
    int piece = 1 + random.nextInt(40);
    for (int at = message.length / piece * piece; at >= 0; at -= piece) {
      int length = Math.min(piece, message.length - at);
      MessageBuffer.of(memory)
          .withLayout(model.layout())
          .pack(at, ByteBuffer.wrap(message), at, length);
      MessageBuffer.of(unpacked)
          .withLayout(model.layout())
          .unpack(at, ByteBuffer.wrap(message), at, length);
    }

    assertThat(model.layout().size()).isEqualTo(meantMessage.length);
    assertThat(message).isEqualTo(meantMessage);
    assertThat(unpacked).isEqualTo(meantMemory);
    Statistics.collect(model.layout().isDense());
    Statistics.coverage(runs -> runs.check(false).percentage(share -> share > 40));
  }

  @Test
  void boundsAndExtentsAreMpis() {
    Layout vector = Layout.vector(3, 2, 4, Layout.DOUBLE);
    Layout backwards = Layout.vector(3, 1, -2, Layout.INT);

    assertThat(List.of(vector.size(), vector.lowerBound(), vector.extent()))
        .containsExactly(48L, 0L, 80L);
    assertThat(List.of(backwards.size(), backwards.lowerBound(), backwards.extent()))
        .containsExactly(12L, -16L, 20L);
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 400})
  void aMatrixIsTransposedOnItsWayUnderFaults(int n) {
    Simulation sim =
        Simulation.ofRanks(2).fragmentBytes(100).faults("loss 20% corrupt 5% reorder 30%").build();
    double[] matrix = new Random(n).doubles((long) n * n).toArray();
    double[] transposed = new double[n * n];
    Layout byColumns =
        Layout.contiguous(n, Layout.vector(n, 1, n, Layout.DOUBLE).resized(0, Double.BYTES));
    double[] back = new double[n * n];

    for (int round = 0; round < 3; round++) {
      sim.world(1).irecv(MessageBuffer.of(transposed), 0, 0);
      sim.world(0).ssend(MessageBuffer.of(matrix).withLayout(byColumns), 1, 0);
      sim.world(1).isend(MessageBuffer.of(transposed), 0, 0);
      sim.world(0).recv(MessageBuffer.of(back).withLayout(byColumns), 1, 0);
    }

    assertThat(IntStream.range(0, n * n).allMatch(i -> transposed[i] == matrix[i % n * n + i / n]))
        .isTrue();
    assertThat(Arrays.equals(back, matrix)).isTrue();
    assertThat(sim.counters(0).retransmitted()).isPositive();
  }

  @Test
  void badLayoutsAreRefusedWithTheirCause() {
    MessageBuffer ten = MessageBuffer.of(new int[10]);
    assertThatThrownBy(() -> ten.withLayout(Layout.vector(4, 2, 3, Layout.INT)))
        .hasMessage("the layout spans bytes 0 to 44, which overruns the buffer of 40");
    assertThatThrownBy(() -> ten.withLayout(Layout.vector(2, 1, -1, Layout.INT)))
        .hasMessageContaining("bytes -4 to 4");
    assertThatThrownBy(() -> Layout.contiguous(-1, Layout.INT))
        .hasMessage("the count -1 is negative");
    assertThatThrownBy(() -> ten.slice(0, -1)).hasMessage("the count -1 is negative");
    assertThatThrownBy(() -> ten.slice(8, 33)).hasMessage("33 bytes at 8 overrun the buffer of 40");
    assertThatThrownBy(() -> Layout.indexed(new int[] {1}, new int[] {}, Layout.INT))
        .hasMessageContaining("must be as many");
    assertThatThrownBy(() -> Layout.vector(1L << 40, 1, 1L << 40, Layout.INT))
        .hasMessageContaining("too large");
    assertThatThrownBy(
            () -> Stream.iterate(Layout.INT, inner -> inner.resized(0, 4)).limit(300).toList())
        .hasMessageContaining("nested more than 256 deep");
  }
}
