package io.drpml.cli.soak;

import org.jspecify.annotations.Nullable;

/**
 * What a soak is to do.
 *
 * @param bytesPerSecond the most that a rank receives, or zero for no cap
 * @param out the directory of the records, if any
 * @param metrics the address of a host's first Prometheus endpoint, if any
 */
public record SoakPlan(
    long durationNanos,
    TrafficPattern pattern,
    SizeMix sizes,
    long bytesPerSecond,
    @Nullable String out,
    @Nullable String metrics,
    boolean failOnCorruption,
    boolean json) {}
