/**
 * The public API. A program starts at {@link io.drpml.Job}, which alone knows the layers below;
 * every other type here is used by them.
 */
@NullMarked
package io.drpml;

import org.jspecify.annotations.NullMarked;
