package io.drpml.cli.sweep;

import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import io.drpml.Counter;
import io.drpml.Counters;
import io.drpml.faultinject.FaultCount;
import io.drpml.faultinject.FaultKind;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * What one rank has counted, or several together.
 *
 * @param counts in the order of {@link Counter}
 * @param nanos the longest that a rank took from joining to closing. The close itself is left out,
 *     since it may linger for a last ACK
 */
record Tally(List<Long> counts, Map<FaultKind, FaultCount> faults, long nanos) {
  static Tally of(Counters counters, Function<FaultKind, FaultCount> injected, Duration time) {
    return new Tally(
        Arrays.stream(Counter.values()).map(counters::get).toList(),
        Maps.toMap(Parameters.FAULTS, injected::apply),
        time.toNanos());
  }

  Tally plus(Tally other) {
    return new Tally(
        IntStream.range(0, counts.size())
            .mapToObj(i -> counts.get(i) + other.counts.get(i))
            .toList(),
        Maps.toMap(Parameters.FAULTS, kind -> fault(kind).plus(other.fault(kind))),
        Math.max(nanos, other.nanos));
  }

  FaultCount fault(FaultKind kind) {
    return faults.getOrDefault(kind, FaultCount.NONE);
  }

  Counters counters() {
    return new Counters(Longs.toArray(counts));
  }
}
