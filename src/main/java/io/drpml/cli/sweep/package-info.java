/**
 * {@code drpml sweep}. An experiment is a grid of configurations, each run with several seeds, in
 * the simulator or on real sockets. Each run becomes a row of runs.csv, and the report is made from
 * those rows alone.
 */
@NullMarked
package io.drpml.cli.sweep;

import org.jspecify.annotations.NullMarked;
