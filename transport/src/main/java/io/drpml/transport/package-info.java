/**
 * The transport interface, and the off-heap memory that frames live in. Uses nothing else of drpml.
 */
@NullMarked
package io.drpml.transport;

import org.jspecify.annotations.NullMarked;
