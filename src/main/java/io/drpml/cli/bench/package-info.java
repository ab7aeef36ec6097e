/** What the two ranks of a benchmark do, through the public API. */
@NullMarked
package io.drpml.cli.bench;

import org.jspecify.annotations.NullMarked;
