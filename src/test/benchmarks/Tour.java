import io.drpml.Communicator;
import io.drpml.Layout;
import io.drpml.MessageBuffer;
import io.drpml.Operator;
import io.drpml.PersistentRequest;
import io.drpml.Primitive;
import io.drpml.Reduction;
import io.drpml.Request;
import io.drpml.SendMode;
import io.drpml.transport.MonotonicClock;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import mpi.Intracomm;
import mpi.MPI;
import net.openhft.chronicle.bytes.Bytes;

/**
 * Microseconds for each way to send, each kind of buffer and each collective, at sizes that nothing
 * is tuned to: {@code bin/drpml run -n 2 Tour.java [PATTERN]}. The number of ranks must be even.
 */
public final class Tour {
  private static final int[] SIZES = {24, 3_000, 48_000, 720_000, 12_000_000};
  private static final long RUN_NANOS = 40_000_000;

  /** Enough to warm up the compiler, however few cases share them. The best of each is shown. */
  private static final int TURNS = 96;

  private static final Reduction SUM = Operator.SUM.on(Primitive.DOUBLE);

  private final Communicator world = MPI.job().world().duplicate();
  private final Intracomm mpi = MPI.COMM_WORLD;
  private final int other = world.rank() ^ 1;
  private final Map<String, IntFunction<Runnable>> cases = new LinkedHashMap<>();

  private Tour() {
    addSends();
    addBuffers();
    addCollectives();
    addMpi();
  }

  public static void main(String[] args) {
    MPI.Init(args);
    new Tour().run(args.length == 0 ? ".*" : args[0]);
    MPI.Finalize();
  }

  private void run(String pattern) {
    world.attachBuffer(1 << 26);
    cases.keySet().removeIf(name -> !name.matches(pattern));
    Map<String, Double> best = new LinkedHashMap<>();
    for (int turns = 0; turns < TURNS && !cases.isEmpty(); turns += cases.size()) {
      cases.forEach(
          (name, step) -> {
            for (int bytes : SIZES) {
              best.merge(name + bytes, micros(step.apply(bytes)), Math::min);
            }
          });
    }
    if (world.rank() == 0) {
      printRow("bytes", bytes -> "%,12d".formatted(bytes));
      cases.forEach(
          (name, step) -> printRow(name, bytes -> "%,12.1f".formatted(best.get(name + bytes))));
    }
  }

  private static void printRow(String name, IntFunction<String> cell) {
    System.out.printf(
        "%-24s%s%n", name, String.join("", IntStream.of(SIZES).mapToObj(cell).toList()));
  }

  /** Doubles the repeats until they last long enough. The clock is real in the simulator too. */
  private double micros(Runnable step) {
    long[] nanos = new long[1];
    for (int repeats = 1; ; repeats *= 2) {
      world.barrier();
      long start = MonotonicClock.nowNanos();
      for (int i = 0; i < repeats; i++) {
        step.run();
      }
      world.barrier();
      nanos[0] = MonotonicClock.nowNanos() - start;
      world.broadcast(MessageBuffer.of(nanos), 0);
      if (nanos[0] > RUN_NANOS / 2) {
        return (double) nanos[0] / 1e3 / repeats;
      }
    }
  }

  private Runnable roundTrip(Runnable send, Runnable receive) {
    Runnable first = world.rank() < other ? send : receive;
    Runnable second = world.rank() < other ? receive : send;
    return () -> {
      first.run();
      second.run();
    };
  }

  private Runnable roundTrip(MessageBuffer buffer, SendMode mode) {
    return roundTrip(() -> world.send(buffer, other, 0, mode), () -> world.recv(buffer, other, 0));
  }

  private void addSends() {
    for (SendMode mode : SendMode.values()) {
      cases.put("send " + mode, bytes -> roundTrip(doubles(bytes), mode));
    }
    addReceive("wildcard", into -> world.recv(into, Communicator.ANY_SOURCE, 0));
    addReceive("mprobe", into -> world.mprobe(other, 0).recv(into));
    addReceive("future", into -> world.irecv(into, other, 0).toFuture().join());
    addReceive("set", into -> world.requestSet(List.of(world.irecv(into, other, 0))).awaitAny());
    addReceive(
        "polled",
        into -> {
          Request receive = world.irecv(into, other, 0);
          while (!receive.test()) {}
        });
    cases.put(
        "send persistent",
        bytes -> {
          PersistentRequest send = world.sendInit(doubles(bytes), other, 0, SendMode.STANDARD);
          PersistentRequest receive = world.recvInit(doubles(bytes), other, 0);
          return roundTrip(() -> startAndAwait(send), () -> startAndAwait(receive));
        });
    addTwoBuffers("sendRecv", (data, into) -> () -> world.sendRecv(data, other, 0, into, other, 0));
  }

  private void addReceive(String name, Consumer<MessageBuffer> receive) {
    cases.put(
        "receive " + name,
        bytes -> {
          MessageBuffer buffer = doubles(bytes);
          return roundTrip(() -> world.send(buffer, other, 0), () -> receive.accept(buffer));
        });
  }

  private static void startAndAwait(PersistentRequest request) {
    request.start();
    request.await();
  }

  private void addBuffers() {
    addBuffer("direct", bytes -> MessageBuffer.of(ByteBuffer.allocateDirect(bytes)));
    addBuffer("big-endian", bytes -> MessageBuffer.of(ByteBuffer.allocate(bytes).asDoubleBuffer()));
    addBuffer(
        "Bytes", bytes -> MessageBuffer.of(Bytes.wrapForRead(ByteBuffer.allocateDirect(bytes))));
    addBuffer(
        "column",
        bytes -> doubles(3 * bytes).withLayout(Layout.vector(bytes / 8, 1, 3, Layout.DOUBLE)));
    addBuffer(
        "indexed",
        bytes -> {
          int[] lengths = IntStream.range(0, bytes / 24).map(i -> 3).toArray();
          int[] places = IntStream.range(0, bytes / 24).map(i -> 5 * i + i % 2).toArray();
          return doubles(2 * bytes).withLayout(Layout.indexed(lengths, places, Layout.DOUBLE));
        });
    Layout struct =
        Layout.struct(new int[] {1, 1}, new long[] {0, 8}, List.of(Layout.INT, Layout.DOUBLE));
    addBuffer(
        "structs", bytes -> doubles(2 * bytes).withLayout(Layout.contiguous(bytes / 12, struct)));
  }

  private void addBuffer(String name, IntFunction<MessageBuffer> kind) {
    cases.put("buffer " + name, bytes -> roundTrip(kind.apply(bytes), SendMode.STANDARD));
  }

  /** The size is that of the whole data, or of all parts together. */
  private void addCollectives() {
    cases.put("barrier", bytes -> world::barrier);
    addTwoBuffers("broadcast", (data, into) -> () -> world.broadcast(data, 0));
    addTwoBuffers("reduce", (data, into) -> () -> world.reduce(data, into, SUM, 0));
    addTwoBuffers("allReduce", (data, into) -> () -> world.allReduce(data, into, SUM));
    addTwoBuffers("scan", (data, into) -> () -> world.scan(data, into, SUM));
    addTwoBuffers("exclusiveScan", (data, into) -> () -> world.exclusiveScan(data, into, SUM));
    addTwoBuffers(
        "reduceScatter",
        (data, into) -> {
          MessageBuffer own = parts(into).get(0);
          return () -> world.reduceScatter(data, own, world.rank() * own.bytes(), SUM);
        });
    addParts("gather", (data, into) -> () -> world.gather(data.get(0), into, 0));
    addParts("scatter", (data, into) -> () -> world.scatter(data, into.get(0), 0));
    addParts("gatherVarying", (data, into) -> () -> world.gatherVarying(data.get(0), into, 0));
    addParts("scatterVarying", (data, into) -> () -> world.scatterVarying(data, into.get(0), 0));
    addParts("allGather", (data, into) -> () -> world.allGather(data.get(0), into));
    addParts("allToAll", (data, into) -> () -> world.allToAll(data, into));
  }

  private void addMpi() {
    addArrays(
        "mpi send",
        (data, into) ->
            roundTrip(
                () -> mpi.send(data, data.length, MPI.DOUBLE, other, 0),
                () -> mpi.recv(data, data.length, MPI.DOUBLE, other, 0)));
    addArrays("mpi bcast", (data, into) -> () -> mpi.bcast(data, data.length, MPI.DOUBLE, 0));
    addArrays(
        "mpi allReduce",
        (data, into) -> () -> mpi.allReduce(data, into, data.length, MPI.DOUBLE, MPI.SUM));
    addArrays(
        "mpi allToAll",
        (data, into) -> {
          int each = data.length / world.size();
          return () -> mpi.allToAll(data, each, MPI.DOUBLE, into, each, MPI.DOUBLE);
        });
  }

  private interface Step<T> {
    Runnable on(T data, T into);
  }

  private void addArrays(String name, Step<double[]> step) {
    cases.put(name, bytes -> step.on(new double[bytes / 8], new double[bytes / 8]));
  }

  private void addTwoBuffers(String name, Step<MessageBuffer> step) {
    addArrays(name, (data, into) -> step.on(MessageBuffer.of(data), MessageBuffer.of(into)));
  }

  private void addParts(String name, Step<List<MessageBuffer>> step) {
    addTwoBuffers(name, (data, into) -> step.on(parts(data), parts(into)));
  }

  private List<MessageBuffer> parts(MessageBuffer whole) {
    return whole.slice(0, whole.bytes() - whole.bytes() % (8L * world.size())).split(world.size());
  }

  private static MessageBuffer doubles(int bytes) {
    return MessageBuffer.of(new double[bytes / 8]);
  }
}
