package mpi;

import static mpi.OnRanks.assertError;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DatatypeTest extends RankTest {
  private static final int[] NUMBERS = IntStream.range(0, 24).toArray();

  private static final class Particle extends Struct {
    final int position = addDouble(2);
    final int best = addStruct(MPI.int2);
    final int charge = addByte();

    @Override
    protected Fields newData() {
      return new Fields();
    }

    final class Fields extends Struct.Data {
      void set(int seed) {
        putDouble(position, 1, seed / 2.0);
        Int2.Data pair = getData(MPI.int2, best);
        pair.putIndex(seed);
        putByte(charge, (byte) -seed);
      }

      double position(int index) {
        return getDouble(position, index);
      }

      String describe() {
        Int2.Data pair = MPI.int2.getData(getBuffer(MPI.INT2, best));
        return getDouble(position, 1) + " " + pair.getIndex() + " " + getByte(charge);
      }
    }
  }

  @Test
  void eachConstructorPicksItsElements() {
    Datatype spaced = Datatype.createResized(MPI.INT, 0, 12);
    assertThat(picked(Datatype.createContiguous(2, spaced))).containsExactly(0, 3, 6, 9);
    assertThat(picked(Datatype.createVector(2, 2, 3, MPI.INT)))
        .containsExactly(0, 1, 3, 4, 5, 6, 8, 9);
    assertThat(picked(Datatype.createHVector(2, 1, 8, MPI.INT))).containsExactly(0, 2, 3, 5);
    assertThat(picked(Datatype.createIndexed(new int[] {1, 2}, new int[] {4, 1}, MPI.INT)))
        .containsExactly(4, 1, 2, 8, 5, 6);
    assertThat(picked(Datatype.createHIndexed(new int[] {1, 0}, new int[] {8, 0}, MPI.INT)))
        .containsExactly(2, 3);
    assertThat(
            picked(
                Datatype.createStruct(
                    new int[] {1, 1}, new int[] {0, 16}, new Datatype[] {spaced, MPI.INT})))
        .containsExactly(0, 4, 3, 7);
  }

  @Test
  void boundsAreInBaseElementsAndExtentsAreAligned() {
    Datatype backwards = Datatype.createVector(3, 1, -2, MPI.SHORT);
    Datatype resized = Datatype.createResized(MPI.INT, -4, 16);

    assertThat(List.of(backwards.getSize(), backwards.getLb(), backwards.getExtent()))
        .containsExactly(3, -4, 5);
    assertThat(
            List.of(
                resized.getLb(), resized.getExtent(), resized.getTrueLb(), resized.getTrueExtent()))
        .containsExactly(-1, 4, 0, 1);
    assertThat(
            List.of(
                MPI.INT2,
                MPI.SHORT_INT,
                MPI.LONG_INT,
                MPI.FLOAT_INT,
                MPI.DOUBLE_INT,
                MPI.DOUBLE_COMPLEX))
        .map(type -> type.getSize() + "/" + type.getExtent())
        .containsExactly("8/8", "6/8", "12/16", "8/8", "12/16", "2/2");
  }

  @Test
  void aTypeReachesBackFromASliceAsFarAsItsMemoryAndNoFurther() {
    Datatype backwards = committed(Datatype.createVector(3, 1, -2, MPI.INT));
    IntBuffer direct = MPI.newIntBuffer(24).put(NUMBERS);
    for (IntBuffer all : List.of(IntBuffer.wrap(NUMBERS), direct, direct.asReadOnlyBuffer())) {
      int[] got = new int[3];
      world.sendRecv(MPI.slice(all, 4), 1, backwards, next, 0, got, 3, MPI.INT, previous, 0);

      assertThat(got).containsExactly(4, 2, 0);
      assertError(
          MPI.ERR_BUFFER, "bytes -16", () -> world.send(MPI.slice(all, 3), 1, backwards, next, 0));
    }
  }

  @Test
  void structsTravelWholeAndCanBePacked() {
    Particle particle = new Particle();
    ByteBuffer own = MPI.newByteBuffer(2 * particle.getExtent());
    particle.<Particle.Fields>getData(own, 1).set(rank);
    byte[] packed = new byte[4 + world.packSize(2, particle.getType())];
    int end =
        world.pack(own, 2, particle.getType(), packed, world.pack(NUMBERS, 1, MPI.INT, packed, 0));

    world.sendRecvReplace(packed, end, MPI.PACKED, next, 0, previous, 0);
    byte[] got = new byte[own.capacity()];

    assertThat(world.unpack(packed, 4, got, 2, particle.getType())).isEqualTo(54);
    assertThat(particle.getExtent()).isEqualTo(32);
    assertThat(particle.<Particle.Fields>getData(got, 1).describe())
        .isEqualTo(previous / 2.0 + " " + previous + " " + -previous);
    assertError(
        MPI.ERR_TRUNCATE, "inbuf", () -> world.unpack(packed, 5, got, 2, particle.getType()));
    assertError(MPI.ERR_TYPE, "fixed", particle::addInt);
  }

  @Test
  void aStatusCountsWholeItemsAndWholePrimitives() {
    Datatype pairs = Datatype.createContiguous(4, MPI.DOUBLE_INT);
    Status status = Status.empty();
    List<String> counts = new ArrayList<>();
    for (int bytes : new int[] {0, 33, 56, 60, 96}) {
      status.setElements(MPI.BYTE, bytes);
      counts.add(status.getCount(pairs) + " " + status.getElements(pairs));
    }
    status.setElements(pairs, 9);

    assertThat(counts).containsExactly("0 0", "-32766 -32766", "-32766 9", "-32766 10", "2 16");
    assertThat(status.getCount(MPI.BYTE)).isEqualTo(56);
  }

  @Test
  void aDuplicateOutlivesItsOriginalAndKeepsItsAttributes() {
    int key = Datatype.createKeyval();
    Datatype original = Datatype.createContiguous(2, MPI.INT);
    original.setAttr(key, "kept");
    Datatype copy = original.clone();
    original.free();

    assertThat(original.isNull()).isTrue();
    assertThat(copy.getAttr(key)).isEqualTo("kept");
    assertThat(picked(copy)).containsExactly(0, 1, 2, 3);
    assertError(MPI.ERR_TYPE, "freed", original::getSize);
    assertError(MPI.ERR_TYPE, "predefined", MPI.INT::free);
    assertError(MPI.ERR_KEYVAL, "keyval", () -> world.setAttr(key, 1));
    assertError(MPI.ERR_ARG, "blockLength -1", () -> Datatype.createVector(1, -1, 1, MPI.INT));
  }

  /** What two items of the type take from the numbers. */
  private int[] picked(Datatype type) {
    int[] got = new int[24];
    Status status =
        world.sendRecv(NUMBERS, 2, committed(type), next, 0, got, 24, MPI.INT, previous, 0);
    return Arrays.copyOf(got, status.getElements(type));
  }

  @Test
  void anIndexOrALengthThatOverflowsIsRefused() {
    Struct open = new Int2();
    Particle.Fields particle = new Particle().getData(new byte[64], 1);

    assertError(MPI.ERR_ARG, "index 536870912", () -> MPI.int2.getData(new byte[8], 1 << 29));
    assertError(
        MPI.ERR_ARG, "index -2147483648", () -> FloatComplex.get(new float[2], Integer.MIN_VALUE));
    assertError(MPI.ERR_ARG, "index 536870912", () -> particle.position(1 << 29));
    assertError(MPI.ERR_ARG, "index -1", () -> particle.position(-1));
    assertError(MPI.ERR_COUNT, "length 268435455", () -> open.addLong((1 << 28) - 1));
  }
}
