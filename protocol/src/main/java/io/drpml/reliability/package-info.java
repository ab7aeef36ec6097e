/**
 * Delivers vfrags once, intact and in order over one link: masks, loss recovery, congestion and
 * credit. Is told the time, and knows nothing of matching.
 */
@NullMarked
package io.drpml.reliability;

import org.jspecify.annotations.NullMarked;
