/** Frames over lazily made TCP connections. Knows nothing of what is in a frame. */
@NullMarked
package io.drpml.transport.tcp;

import org.jspecify.annotations.NullMarked;
