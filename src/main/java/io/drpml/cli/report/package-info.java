/** Reads a soak's records, works out which paths are to blame, and says so in words and figures. */
@NullMarked
package io.drpml.cli.report;

import org.jspecify.annotations.NullMarked;
