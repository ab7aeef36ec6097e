/**
 * The Java interface of Open MPI 4 and 5, as a thin layer over {@code io.drpml}'s public API.
 *
 * <p>All static state of a rank is in this package, which starts no thread and reads no clock. So
 * the simulator can run many ranks in one JVM, by loading the package once for each.
 */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
