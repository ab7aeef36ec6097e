package io.drpml.cli.sweep;

import static io.drpml.Communicator.ANY_SOURCE;
import static io.drpml.Communicator.ANY_TAG;

import com.google.common.primitives.Ints;
import io.drpml.Communicator;
import io.drpml.MessageBuffer;
import io.drpml.Request;
import io.drpml.Status;
import io.drpml.faultinject.check.Payloads;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One rank's part in a built-in workload. Every message is compared with what was meant. */
final class Exercise {
  private static final int HUB = 0;
  private static final int MAX_WINDOW = 64;
  private static final int MIN_WINDOW = 2;
  private static final int WINDOW_BYTES = 8 << 20;

  private final Communicator world;
  private final Configuration configuration;
  private final Payloads payloads;
  private final Logbook logbook;
  private final LongSupplier clock;
  private final int bytes;
  private final int messages;
  private final int window;
  private final List<ByteBuffer> buffers;

  /** The tag that should come next from each rank. */
  private final int[] due;

  Exercise(
      Communicator world,
      Configuration configuration,
      Payloads payloads,
      Logbook logbook,
      LongSupplier clock) {
    this.world = world;
    this.configuration = configuration;
    this.payloads = payloads;
    this.logbook = logbook;
    this.clock = clock;
    due = new int[world.size()];
    bytes = configuration.bytes();
    messages = configuration.messages();
    boolean streams = configuration.workload() == Workload.STREAM;
    window =
        streams
            ? Ints.constrainToRange(WINDOW_BYTES / Math.max(1, bytes), MIN_WINDOW, MAX_WINDOW)
            : 1;
    buffers =
        Stream.generate(() -> ByteBuffer.allocateDirect(bytes))
            .limit(streams && world.rank() != HUB ? 0 : window)
            .toList();
  }

  /**
   * Repeats the workload until the warm-up is over, and once more. The logbook keeps the last
   * times.
   */
  void run() {
    long endOfWarmup = clock.getAsLong() + configuration.warmup().toNanos();
    boolean last;
    do {
      last = configuration.warmup().isZero() || hubSays(clock.getAsLong() - endOfWarmup >= 0);
      Arrays.fill(due, 0);
      world.barrier();
      if (configuration.workload() == Workload.PINGPONG) {
        pingPong();
      } else if (world.rank() == HUB) {
        receiveStreams();
      } else {
        sendStream();
      }
    } while (!last);
  }

  private boolean hubSays(boolean opinion) {
    boolean[] word = {opinion};
    if (world.rank() == HUB) {
      IntStream.range(1, world.size()).forEach(rank -> world.send(MessageBuffer.of(word), rank, 0));
    } else {
      world.recv(MessageBuffer.of(word), HUB, 0);
    }
    return word[0];
  }

  private void pingPong() {
    ByteBuffer buffer = buffers.get(0);
    for (int sequence = 0; sequence < messages; sequence++) {
      if (world.rank() == HUB) {
        for (int rank = 1; rank < world.size(); rank++) {
          send(rank, sequence).await();
          check(world.recv(MessageBuffer.of(buffer), rank, ANY_TAG), buffer, sequence);
        }
      } else {
        check(world.recv(MessageBuffer.of(buffer), HUB, ANY_TAG), buffer, sequence);
        send(HUB, sequence).await();
      }
    }
  }

  private void sendStream() {
    Deque<Request> sends = new ArrayDeque<>();
    for (int sequence = 0; sequence < messages; sequence++) {
      if (sends.size() == window) {
        sends.removeFirst().await();
      }
      sends.add(send(HUB, sequence));
    }
    sends.forEach(Request::await);
  }

  private void receiveStreams() {
    int total = messages * (world.size() - 1);
    int[] received = new int[world.size()];
    Deque<Request> receives = new ArrayDeque<>();
    for (int done = 0; done < total; done++) {
      for (int next = done + receives.size(); next < Math.min(total, done + window); next++) {
        receives.add(
            world.irecv(MessageBuffer.of(buffers.get(next % window)), ANY_SOURCE, ANY_TAG));
      }
      Status status = receives.removeFirst().await();
      check(status, buffers.get(done % window), received[status.source()]++);
    }
  }

  private Request send(int destination, int sequence) {
    MessageBuffer data = MessageBuffer.of(payloads.of(world.rank(), destination, sequence, bytes));
    logbook.onSent(number(world.rank(), destination, sequence), clock.getAsLong());
    return world.isend(data, destination, sequence);
  }

  /** A message that goes astray counts once, and does not make all later ones wrong. */
  private void check(Status status, ByteBuffer data, int arrival) {
    int source = status.source();
    logbook.onReceived(number(source, world.rank(), arrival), clock.getAsLong());
    boolean intact =
        status.bytes() == bytes
            && data.equals(payloads.of(source, world.rank(), status.tag(), bytes));
    if (!intact || status.tag() != due[source]) {
      logbook.onWrong(world.rank());
    }
    due[source] = (intact ? status.tag() : due[source]) + 1;
  }

  /** Those to the hub come first. */
  private int number(int source, int destination, int sequence) {
    int channel = destination == HUB ? source - 1 : world.size() - 1 + destination - 1;
    return channel * messages + sequence;
  }
}
