/** Test cases as data: drawn from a seed, run in the simulator, shrunk, and saved as text. */
@NullMarked
package io.drpml.faultinject.scenario;

import org.jspecify.annotations.NullMarked;
