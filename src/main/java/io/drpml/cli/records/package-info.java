/** The files in which a soak's ranks record what they see: their format, and their writer. */
@NullMarked
package io.drpml.cli.records;

import org.jspecify.annotations.NullMarked;
