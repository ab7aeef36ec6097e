/** Runs the engine for the public API: threads, the lock and the clock live here. */
@NullMarked
package io.drpml.progress;

import org.jspecify.annotations.NullMarked;
