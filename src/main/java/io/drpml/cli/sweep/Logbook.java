package io.drpml.cli.sweep;

import java.io.IOException;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/**
 * When each message was sent and received, and how many arrived wrong. All ranks write to the same
 * memory, each to slots of its own, so nothing that is measured has to cross the faulty link. They
 * are on one machine and so read one clock.
 */
final class Logbook {
  private final int ranks;

  /** A count of wrong messages for each rank, then two times for each message. */
  private final LongBuffer slots;

  private Logbook(Configuration configuration, LongBuffer slots) {
    ranks = configuration.ranks();
    this.slots = slots;
  }

  static Logbook inMemory(Configuration configuration) {
    return new Logbook(configuration, LongBuffer.allocate(slotsFor(configuration)));
  }

  /** Every process that maps the file has the same logbook. */
  static Logbook inDirectory(Configuration configuration, Path directory) throws IOException {
    try (FileChannel file =
        FileChannel.open(
            directory.resolve("logbook"),
            StandardOpenOption.CREATE,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE)) {
      return new Logbook(
          configuration,
          file.map(FileChannel.MapMode.READ_WRITE, 0, (long) Long.BYTES * slotsFor(configuration))
              .asLongBuffer());
    }
  }

  void onSent(int message, long nanos) {
    slots.put(ranks + 2 * message, nanos);
  }

  void onReceived(int message, long nanos) {
    slots.put(ranks + 2 * message + 1, nanos);
  }

  void onWrong(int receiver) {
    slots.put(receiver, slots.get(receiver) + 1);
  }

  long wrong() {
    return IntStream.range(0, ranks).mapToLong(slots::get).sum();
  }

  int messages() {
    return (slots.capacity() - ranks) / 2;
  }

  /** From the first send to the last receive. */
  long elapsedNanos() {
    LongSummaryStatistics times =
        IntStream.range(ranks, slots.capacity()).mapToLong(slots::get).summaryStatistics();
    return times.getMax() - times.getMin();
  }

  Histogram latencyNanos() {
    Histogram latencies = new Histogram(3);
    for (int slot = ranks; slot < slots.capacity(); slot += 2) {
      // A damaged envelope can pass one message off as another that is yet to be sent.
      latencies.recordValue(Math.max(0, slots.get(slot + 1) - slots.get(slot)));
    }
    return latencies;
  }

  private static int slotsFor(Configuration configuration) {
    return Math.toIntExact(
        configuration.ranks() + 2 * configuration.workload().deliveries(configuration));
  }
}
