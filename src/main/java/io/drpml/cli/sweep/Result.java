package io.drpml.cli.sweep;

import com.google.common.base.Ascii;
import io.drpml.Counter;
import io.drpml.Counters;
import io.drpml.faultinject.FaultCount;
import io.drpml.faultinject.FaultKind;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/**
 * What came of one run.
 *
 * @param detail why it failed, for people
 * @param numbers by column; what could not be measured is absent
 */
record Result(RunOutcome ending, String detail, Map<String, Double> numbers) {
  static final String TIME = "time_s";
  static final String GOODPUT = "goodput_mb_per_s";
  static final String IDEAL = "ideal_mb_per_s";
  static final String OVERHEAD = "wire_overhead";
  static final String RESENT = "resent";
  static final String NEEDLESS = "needless_resends";
  static final String DETECTED = "damage_detected";
  static final String DELIVERED = "damage_delivered";

  private static final List<Integer> PERCENTILES = List.of(50, 90, 99, 100);

  /** Those that have a rate. */
  private static final List<FaultKind> RANDOM_FAULTS =
      Parameters.FAULTS.stream()
          .filter(
              kind -> !Set.of(FaultKind.PARTITION, FaultKind.DELAY, FaultKind.RATE).contains(kind))
          .toList();

  static final List<String> COLUMNS =
      Stream.of(
              Stream.of(TIME, GOODPUT, IDEAL),
              PERCENTILES.stream().map(Result::latency),
              Stream.of(OVERHEAD, RESENT, NEEDLESS, DETECTED, DELIVERED),
              RANDOM_FAULTS.stream()
                  .flatMap(kind -> Stream.of(requested(kind), realised(kind), injected(kind))),
              Arrays.stream(Counter.values()).map(Result::column))
          .flatMap(names -> names)
          .toList();

  /** Of a run whose process left no counts. */
  static Result unmeasured(RunOutcome ending, String detail) {
    return new Result(ending, detail, Map.of());
  }

  /** Only a run that came to its end has a time, a goodput and latencies. */
  static Result of(
      Configuration configuration, RunOutcome ending, String detail, Tally tally, Logbook logbook) {
    Map<String, Double> numbers = new HashMap<>();
    Counters counters = tally.counters();
    addCounts(numbers, counters, tally);
    // A lost frame never reaches the link, but a damaged one has used it in vain.
    double intact = 1 - numbers.getOrDefault(requested(FaultKind.CORRUPT), 0.0);
    configuration.capacity().ifPresent(capacity -> numbers.put(IDEAL, capacity * intact / 1e6));
    boolean builtIn = configuration.workload() != Workload.PROGRAM;
    if (builtIn) {
      numbers.put(DELIVERED, (double) logbook.wrong());
    }
    if (ending == RunOutcome.OK && builtIn) {
      addSpeed(numbers, (long) configuration.bytes() * logbook.messages(), logbook.elapsedNanos());
      Histogram latencies = logbook.latencyNanos();
      PERCENTILES.forEach(
          percent -> numbers.put(latency(percent), latencies.getValueAtPercentile(percent) / 1e3));
    } else if (ending == RunOutcome.OK) {
      addSpeed(numbers, counters.get(Counter.BYTES_DELIVERED), tally.nanos());
    }
    numbers.values().removeIf(number -> !Double.isFinite(number));
    return new Result(
        ending == RunOutcome.OK && logbook.wrong() > 0 ? RunOutcome.DAMAGED : ending,
        detail,
        numbers);
  }

  static String latency(int percentile) {
    return percentile == 100 ? "latency_max_us" : "latency_p" + percentile + "_us";
  }

  static String requested(FaultKind kind) {
    return kind.word() + "_requested";
  }

  static String injected(FaultKind kind) {
    return kind.word() + "_injected";
  }

  static String column(Counter counter) {
    return Ascii.toLowerCase(counter.name());
  }

  private static String realised(FaultKind kind) {
    return kind.word() + "_realised";
  }

  private static void addSpeed(Map<String, Double> numbers, long bytes, long nanos) {
    numbers.put(TIME, nanos / 1e9);
    numbers.put(GOODPUT, 1e3 * bytes / nanos);
  }

  private static void addCounts(Map<String, Double> numbers, Counters counters, Tally tally) {
    for (Counter counter : Counter.values()) {
      numbers.put(column(counter), (double) counters.get(counter));
    }
    for (FaultKind kind : RANDOM_FAULTS) {
      FaultCount count = tally.fault(kind);
      numbers.put(requested(kind), count.chances() == 0 ? 0 : count.requestedRate());
      numbers.put(realised(kind), count.chances() == 0 ? 0 : count.realisedRate());
      numbers.put(injected(kind), (double) count.applied());
    }
    numbers.put(
        OVERHEAD,
        (double) counters.get(Counter.WIRE_BYTES_SENT) / counters.get(Counter.BYTES_DELIVERED) - 1);
    numbers.put(RESENT, (double) counters.retransmitted());
    numbers.put(NEEDLESS, (double) counters.get(Counter.NEEDLESS_RESENDS_RECEIVED));
    numbers.put(DETECTED, (double) counters.checksumFailures());
  }
}
