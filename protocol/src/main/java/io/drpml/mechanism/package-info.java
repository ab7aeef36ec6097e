/**
 * The three parts of the protocol that can be exchanged, drpml's own, and the baselines to compare
 * them with. Described in docs/mechanisms.md. One thread at a time calls a mechanism, and tells it
 * the time, which in the simulator is virtual.
 */
@NullMarked
package io.drpml.mechanism;

import org.jspecify.annotations.NullMarked;
