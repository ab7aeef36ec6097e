/** What each rank of a soak does, through the public API. */
@NullMarked
package io.drpml.cli.soak;

import org.jspecify.annotations.NullMarked;
