/** The commands. They parse options and start ranks; the ranks' work is in the packages below. */
@NullMarked
package io.drpml.cli;

import org.jspecify.annotations.NullMarked;
