/** Draws a trial as a sequence diagram. */
@NullMarked
package io.drpml.faultinject.diagram;

import org.jspecify.annotations.NullMarked;
