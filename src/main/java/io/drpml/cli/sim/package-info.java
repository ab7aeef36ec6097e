/** What the simulator's commands do, in the JVM that is launched for them. */
@NullMarked
package io.drpml.cli.sim;

import org.jspecify.annotations.NullMarked;
