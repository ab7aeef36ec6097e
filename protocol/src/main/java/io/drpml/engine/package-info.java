/**
 * One rank's protocol: joins matching to reliable links. Single-threaded, with no clock, lock,
 * socket or random number of its own.
 */
@NullMarked
package io.drpml.engine;

import org.jspecify.annotations.NullMarked;
