/** A soak's counters, served to Prometheus. */
@NullMarked
package io.drpml.cli.metrics;

import org.jspecify.annotations.NullMarked;
