/**
 * Judges delivery from outside: by the bytes that were meant, not by the protocol's checksums or
 * numbers.
 */
@NullMarked
package io.drpml.faultinject.check;

import org.jspecify.annotations.NullMarked;
