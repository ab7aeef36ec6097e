/**
 * Self-contained pages, and their figures as SVG. All text passes through an escaping template, and
 * nothing here needs fonts, a display or a script.
 */
@NullMarked
package io.drpml.cli.page;

import org.jspecify.annotations.NullMarked;
