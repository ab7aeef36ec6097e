/** GM's unreliable datagram service over UDP. Knows nothing of what is in a frame. */
@NullMarked
package io.drpml.transport.gm;

import org.jspecify.annotations.NullMarked;
