package io.drpml;

import static io.drpml.TestData.bytesOf;
import static io.drpml.TestData.patterned;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.faultinject.sim.Simulation;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.openhft.chronicle.bytes.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MessageBufferTest {
  private static final int BYTES = 80;

  /** Each gives a buffer, and its elements as read through the JDK, in the machine's byte order. */
  record Kind(String name, MessageBuffer buffer, Consumer<ByteBuffer> read) {
    @Override
    public String toString() {
      return name;
    }
  }

  static Stream<Kind> kinds() {
    List<Kind> kinds = new ArrayList<>();
    byte[] b = new byte[BYTES];
    char[] c = new char[BYTES / 2];
    short[] s = new short[BYTES / 2];
    int[] i = new int[BYTES / 4];
    long[] l = new long[BYTES / 8];
    float[] f = new float[BYTES / 4];
    double[] d = new double[BYTES / 8];
    kinds.add(new Kind("byte[]", MessageBuffer.of(b), out -> out.put(0, b)));
    kinds.add(new Kind("char[]", MessageBuffer.of(c), out -> out.asCharBuffer().put(c)));
    kinds.add(new Kind("short[]", MessageBuffer.of(s), out -> out.asShortBuffer().put(s)));
    kinds.add(new Kind("int[]", MessageBuffer.of(i), out -> out.asIntBuffer().put(i)));
    kinds.add(new Kind("long[]", MessageBuffer.of(l), out -> out.asLongBuffer().put(l)));
    kinds.add(new Kind("float[]", MessageBuffer.of(f), out -> out.asFloatBuffer().put(f)));
    kinds.add(new Kind("double[]", MessageBuffer.of(d), out -> out.asDoubleBuffer().put(d)));
    IntBuffer wrapped =
        IntBuffer.allocate(BYTES).position(3).slice().position(2).limit(2 + BYTES / 4);
    kinds.add(
        new Kind(
            "heap IntBuffer", MessageBuffer.of(wrapped), out -> out.asIntBuffer().put(wrapped)));
    for (boolean direct : new boolean[] {false, true}) {
      for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
        Supplier<ByteBuffer> bytes =
            () ->
                (direct ? ByteBuffer.allocateDirect(99) : ByteBuffer.allocate(99))
                    .position(3)
                    .limit(3 + BYTES)
                    .order(order);
        String name = (direct ? "direct " : "heap ") + order + " ";
        ByteBuffer plain = bytes.get();
        CharBuffer chars = bytes.get().asCharBuffer();
        ShortBuffer shorts = bytes.get().asShortBuffer();
        IntBuffer ints = bytes.get().asIntBuffer();
        LongBuffer longs = bytes.get().asLongBuffer();
        FloatBuffer floats = bytes.get().asFloatBuffer();
        DoubleBuffer doubles = bytes.get().asDoubleBuffer();
        kinds.add(
            new Kind(name + "bytes", MessageBuffer.of(plain), out -> out.put(0, bytesOf(plain))));
        kinds.add(
            new Kind(
                name + "chars", MessageBuffer.of(chars), out -> out.asCharBuffer().put(chars)));
        kinds.add(
            new Kind(
                name + "shorts", MessageBuffer.of(shorts), out -> out.asShortBuffer().put(shorts)));
        kinds.add(
            new Kind(name + "ints", MessageBuffer.of(ints), out -> out.asIntBuffer().put(ints)));
        kinds.add(
            new Kind(
                name + "longs", MessageBuffer.of(longs), out -> out.asLongBuffer().put(longs)));
        kinds.add(
            new Kind(
                name + "floats", MessageBuffer.of(floats), out -> out.asFloatBuffer().put(floats)));
        kinds.add(
            new Kind(
                name + "doubles",
                MessageBuffer.of(doubles),
                out -> out.asDoubleBuffer().put(doubles)));
      }
    }
    for (Bytes<?> bytes :
        List.of(
            Bytes.allocateDirect(99),
            Bytes.allocateElasticOnHeap(99),
            Bytes.elasticHeapByteBuffer(99))) {
      bytes.writeSkip(5 + BYTES).readSkip(5);
      kinds.add(
          new Kind(
              bytes.bytesStore().getClass().getSimpleName(),
              MessageBuffer.of(bytes),
              out -> out.put(0, bytes.toByteArray())));
    }
    return kinds.stream();
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void elementsKeepTheirValuesThroughPiecesThatSplitThem(Kind kind) {
    ByteBuffer message = ByteBuffer.wrap(patterned(BYTES));
    ByteBuffer packed = ByteBuffer.allocateDirect(BYTES);
    for (int at = 0; at < BYTES; at += 27) {
      kind.buffer().unpack(at, message, at, Math.min(27, BYTES - at));
    }
    for (int at = 0; at < BYTES; at += 19) {
      kind.buffer().pack(at, packed, at, Math.min(19, BYTES - at));
    }

    ByteBuffer elements = ByteBuffer.allocate(BYTES).order(ByteOrder.nativeOrder());
    kind.read().accept(elements);
    assertThat(kind.buffer().bytes()).isEqualTo(BYTES);
    assertThat(elements).isEqualTo(message);
    assertThat(packed).isEqualTo(message);
  }

  @Test
  void readOnlyBuffersAndBooleansCanBeSent() {
    Simulation sim = Simulation.ofRanks(1).build();
    int[] numbers = new int[1];
    boolean[] flags = new boolean[2];

    sim.world(0)
        .sendRecv(
            MessageBuffer.of(IntBuffer.wrap(new int[] {7}).asReadOnlyBuffer()),
            0,
            0,
            MessageBuffer.of(numbers),
            0,
            0);
    assertThat(numbers).containsExactly(7);
    sim.world(0)
        .sendRecv(
            MessageBuffer.of(ByteBuffer.allocate(4).putInt(0, 8).asReadOnlyBuffer().asIntBuffer()),
            0,
            0,
            MessageBuffer.of(numbers),
            0,
            0);
    assertThat(numbers).containsExactly(8);
    sim.world(0)
        .sendRecv(
            MessageBuffer.of(new boolean[] {false, true}), 0, 0, MessageBuffer.of(flags), 0, 0);
    assertThat(flags).containsExactly(false, true);
  }

  @Test
  void everyCallRefusesReleasedMemoryBeforeItDoesAnything() {
    Communicator world = Simulation.ofRanks(1).build().world(0);
    Bytes<?> bytes = Bytes.allocateDirect(8);
    MessageBuffer released = MessageBuffer.of(bytes, 0, 8);
    PersistentRequest persistent = world.recvInit(released, 0, 0);
    bytes.releaseLast();
    world.send(TestData.buffer(8), 0, 0);
    Message message = world.mprobe(0, 0);

    List<Runnable> calls =
        List.of(
            persistent::start,
            () -> message.recv(released),
            () -> world.sendRecv(TestData.buffer(8), 0, 0, released, 0, 0));
    calls.forEach(call -> assertThatThrownBy(call::run).hasMessageContaining("released"));

    assertThat(message.recv(TestData.buffer(8)).bytes()).isEqualTo(8);
    assertThat(world.iprobe(0, 0)).isEmpty();
  }

  @Test
  void memoryThatIsNotThereIsRefused() {
    Bytes<?> bytes = Bytes.allocateElasticDirect(16);
    MessageBuffer early = MessageBuffer.of(bytes, 0, 16);

    assertThatThrownBy(() -> MessageBuffer.of(bytes, 0, 1 << 20))
        .hasMessageContaining("not within the Bytes' allocated memory");
    assertThatThrownBy(() -> MessageBuffer.of(CharBuffer.wrap("text")))
        .hasMessageContaining("wraps a string");
    bytes.write(new byte[1 << 20]);
    assertThatThrownBy(() -> Simulation.ofRanks(1).build().world(0).send(early, 0, 0))
        .hasMessageContaining("released or moved");
    bytes.releaseLast();
    assertThatThrownBy(() -> MessageBuffer.of(bytes, 0, 1)).hasMessageContaining("released");
  }
}
