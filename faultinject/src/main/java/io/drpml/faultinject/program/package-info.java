/** Runs blocking programs on simulated ranks. Each has a thread, and only one runs at a time. */
@NullMarked
package io.drpml.faultinject.program;

import org.jspecify.annotations.NullMarked;
