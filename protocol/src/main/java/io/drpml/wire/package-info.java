/**
 * The bytes on the wire: header flyweights, checksums and the one validation gate. Keeps no
 * protocol state. Specified in docs/protocol.md.
 */
@NullMarked
package io.drpml.wire;

import org.jspecify.annotations.NullMarked;
