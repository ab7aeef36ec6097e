package io.drpml.cli.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.drpml.cli.Json;
import io.drpml.faultinject.FaultCount;
import io.drpml.faultinject.FaultKind;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What a soak has seen so far, on one rank or on all.
 *
 * @param damagedOnPaths the checksum failures of frames that came from a known rank
 * @param refused frames and connections from outside the job
 * @param lost the ranks that one or more have lost touch with
 * @param failedPaths the first few that failed the preflight
 */
record Totals(
    long messages,
    long bytes,
    long wrong,
    long retransmitted,
    long checksumFailures,
    long damagedOnPaths,
    long reconnections,
    long railsLeft,
    long refused,
    Map<FaultKind, FaultCount> injected,
    List<Integer> lost,
    List<String> failedPaths) {
  static final int MAX_FAILED_PATHS = 16;

  static int maxEncodedBytes(int ranks) {
    return 4096 + MAX_FAILED_PATHS * 256 + ranks * "65535,".length();
  }

  static Totals decode(byte[] bytes, int length) {
    return Json.parse(new String(bytes, 0, length, UTF_8), Totals.class);
  }

  static Map<FaultKind, FaultCount> byKind(Function<FaultKind, FaultCount> count) {
    return Maps.toMap(EnumSet.allOf(FaultKind.class), count::apply);
  }

  byte[] encode() {
    return Json.line(this).getBytes(UTF_8);
  }

  FaultCount injected(FaultKind kind) {
    return requireNonNull(injected.get(kind));
  }

  /** The damage that no fault plan accounts for. With a plan that damages, it is a lower bound. */
  long naturalDamage() {
    return Math.max(
        0,
        damagedOnPaths
            - injected(FaultKind.CORRUPT).applied()
            - injected(FaultKind.FLIP).applied());
  }

  Totals plus(Totals other) {
    return new Totals(
        messages + other.messages,
        bytes + other.bytes,
        wrong + other.wrong,
        retransmitted + other.retransmitted,
        checksumFailures + other.checksumFailures,
        damagedOnPaths + other.damagedOnPaths,
        reconnections + other.reconnections,
        railsLeft + other.railsLeft,
        refused + other.refused,
        byKind(kind -> injected(kind).plus(other.injected(kind))),
        Stream.concat(lost.stream(), other.lost.stream()).distinct().sorted().toList(),
        Stream.concat(failedPaths.stream(), other.failedPaths.stream())
            .limit(MAX_FAILED_PATHS)
            .toList());
  }
}
