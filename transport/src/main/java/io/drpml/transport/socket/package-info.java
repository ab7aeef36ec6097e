/** What the two socket transports share: frame prefixes and waiting for readiness. */
@NullMarked
package io.drpml.transport.socket;

import org.jspecify.annotations.NullMarked;
