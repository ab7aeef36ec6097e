/**
 * The collectives, written once over point-to-point messages. They use only the API's types, and
 * reach the engine through a {@link io.drpml.collective.Channel}.
 */
@NullMarked
package io.drpml.collective;

import org.jspecify.annotations.NullMarked;
