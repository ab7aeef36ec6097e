/** Fault plans, and the transport decorator that carries them out. */
@NullMarked
package io.drpml.faultinject;

import org.jspecify.annotations.NullMarked;
