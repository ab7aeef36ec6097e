package io.drpml.cli.soak;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.drpml.faultinject.FaultCount;
import io.drpml.faultinject.FaultKind;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.Map;
import java.util.function.Function;

/** What a soak has seen so far, on one rank or on all. */
record Totals(
    long messages,
    long bytes,
    long wrong,
    long retransmitted,
    long checksumFailures,
    Map<FaultKind, FaultCount> injected) {
  static final int ENCODED_BYTES = (5 + 3 * FaultKind.values().length) * Long.BYTES;

  static Totals decode(ByteBuffer in) {
    return new Totals(
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        byKind(kind -> new FaultCount(in.getLong(), in.getDouble(), in.getLong())));
  }

  static Map<FaultKind, FaultCount> byKind(Function<FaultKind, FaultCount> count) {
    return Maps.toMap(EnumSet.allOf(FaultKind.class), count::apply);
  }

  ByteBuffer encode() {
    ByteBuffer out = ByteBuffer.allocate(ENCODED_BYTES);
    out.putLong(messages)
        .putLong(bytes)
        .putLong(wrong)
        .putLong(retransmitted)
        .putLong(checksumFailures);
    injected
        .values()
        .forEach(
            count ->
                out.putLong(count.chances()).putDouble(count.expected()).putLong(count.applied()));
    return out.flip();
  }

  FaultCount injected(FaultKind kind) {
    return requireNonNull(injected.get(kind));
  }

  Totals plus(Totals other) {
    return new Totals(
        messages + other.messages,
        bytes + other.bytes,
        wrong + other.wrong,
        retransmitted + other.retransmitted,
        checksumFailures + other.checksumFailures,
        byKind(kind -> injected(kind).plus(other.injected(kind))));
  }
}
