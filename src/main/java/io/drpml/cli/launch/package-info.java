/** Starts a program as local ranks, and sees that none outlives the job. */
@NullMarked
package io.drpml.cli.launch;

import org.jspecify.annotations.NullMarked;
