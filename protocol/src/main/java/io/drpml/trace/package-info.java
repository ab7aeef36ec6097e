/**
 * Writes down what one rank does: events as JSON Lines, and frames as pcapng. Described in
 * docs/traces.md. It changes nothing in the protocol, and no failure to write reaches the job.
 */
@NullMarked
package io.drpml.trace;

import org.jspecify.annotations.NullMarked;
